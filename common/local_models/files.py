"""Finds a model's files, and downloads them the first time."""

import sys
from pathlib import Path

from common.errors import ProofdeskError

# Repositories also hold the same weights for other runtimes, several times the size.
_WANTED = ["*.json", "*.txt", "*.model", "model*.safetensors"]
_UNWANTED = ["*/*"]


def model_folder(name: str) -> Path:
    """`name` is a folder or a Hugging Face repository. A model that is already here needs no network."""
    from huggingface_hub import snapshot_download

    if folder := folder_here(name):
        return folder
    try:
        print(f"Downloading the model {name}", file=sys.stderr)
        return Path(snapshot_download(name, allow_patterns=_WANTED, ignore_patterns=_UNWANTED))
    except Exception as error:  # The hub's failures share no base class.
        cause = str(error).strip().partition("\n")[0]
        raise ProofdeskError(
            f"The model {name} could not be downloaded ({cause}). "
            "Check the name and the connection, or set the model to a folder that holds it."
        ) from error


def folder_here(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        weights = try_to_load_from_cache(name, "model.safetensors")
    except ValueError:  # No repository could have this name.
        return None
    return Path(weights).parent if isinstance(weights, str) and _is_complete(Path(weights).parent) else None


def _is_complete(folder: Path) -> bool:
    """An interrupted download may have left the weights alone."""
    vocabularies = ("tokenizer.json", "vocab.txt", "vocab.json", "spm.model")
    return (folder / "config.json").exists() and any((folder / name).exists() for name in vocabularies)
