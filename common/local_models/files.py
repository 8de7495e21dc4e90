"""Finds a model's files, downloads them the first time, and mends a download that is incomplete."""

import json
import os
import sys
from functools import cache
from pathlib import Path

from django.conf import settings

from common.errors import ProofdeskError

# The thresholds were fitted to these weights, and a repository's main branch can change.
REVISIONS = {
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "deepset/roberta-base-squad2": "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
}

# Repositories also hold the same weights for other runtimes, several times the size.
_WANTED = ["*.json", "*.txt", "*.model", "model*.safetensors"]
_UNWANTED = ["*/*"]
_VOCABULARIES = (
    ["tokenizer.json"],
    ["vocab.txt"],
    ["vocab.json", "merges.txt"],
    ["spm.model"],
    ["spiece.model"],
    ["sentencepiece.bpe.model"],
)


def model_folder(name: str) -> Path:
    """`name` is a folder or a Hugging Face repository. A model that is already here needs no network."""
    if folder := folder_here(name):
        return folder
    if not is_repository(name):
        raise ProofdeskError(f"The model {name} cannot be used: {model_fault(name)}.")
    try:
        print(f"Downloading the model {name}", file=sys.stderr)
        folder = _download(name)
    except Exception as error:  # The hub's failures share no base class.
        cause = str(error).strip().partition("\n")[0]
        raise ProofdeskError(
            f"The model {name} could not be downloaded ({cause}). "
            "Check the name and the connection, or set the model to a folder that holds it."
        ) from error
    if fault := _fault_in(folder):
        raise ProofdeskError(
            f"The model {name} could not be downloaded whole: {fault}. "
            "Check the connection and the free disk space, and run `proofdesk download_models`."
        )
    return folder


def folder_here(name: str) -> Path | None:
    """Only if the model is whole."""
    folder = begun_folder(name)
    return folder if folder and not _fault_in(folder) else None


def model_fault(name: str) -> str:
    """Why the model cannot be loaded from this machine, as a clause. Empty if it can."""
    if folder := begun_folder(name):
        return _fault_in(folder)
    return "it has not been downloaded" if is_repository(name) else "there is no such folder"


def begun_folder(name: str) -> Path | None:
    """The model's folder, whole or not."""
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    for file in ("config.json", "model.safetensors") if is_repository(name) else ():
        if isinstance(found := try_to_load_from_cache(name, file, revision=REVISIONS.get(name)), str):
            return Path(found).parent
    return None


def is_repository(name: str) -> bool:
    from huggingface_hub.utils import validate_repo_id

    try:
        validate_repo_id(name)
    except ValueError:
        return False
    return not Path(name).is_dir()


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    if settings.PROOFDESK_PROXY:  # The hub's clients take a proxy from nowhere else.
        os.environ["https_proxy"] = settings.PROOFDESK_PROXY
    revision = REVISIONS.get(name)
    folder = Path(
        snapshot_download(name, revision=revision, allow_patterns=_WANTED, ignore_patterns=_UNWANTED)
    )
    for file in _damaged(folder):  # The hub takes a file that is present for a whole one.
        hf_hub_download(name, file, revision=revision, force_download=True)
    return folder


def _fault_in(folder: Path) -> str:
    if damaged := _damaged(folder):
        return f"{damaged[0]} is damaged or cut short"
    present = {path.name for path in folder.iterdir() if path.is_file()}
    if "config.json" not in present:
        return "config.json is missing"
    if "model.safetensors.index.json" in present:
        index = json.loads((folder / "model.safetensors.index.json").read_bytes())
        has_weights = present.issuperset(index.get("weight_map", {}).values())
    else:
        has_weights = "model.safetensors" in present or any(folder.glob("pytorch_model*.bin"))
    if not has_weights:
        return "its weights are missing"
    return "" if any(map(present.issuperset, _VOCABULARIES)) else "its vocabulary is missing"


def _damaged(folder: Path) -> list[str]:
    files = [path for path in sorted(folder.iterdir()) if path.is_file()]
    return [path.name for path in files if not _is_whole(path, path.stat().st_size, path.stat().st_mtime_ns)]


@cache
def _is_whole(path: Path, size: int, changed: int) -> bool:
    """A file of weights states its own length, and JSON that is cut short does not parse."""
    from safetensors import SafetensorError, safe_open

    try:
        if path.suffix == ".safetensors":
            with safe_open(path, "numpy"):
                pass
        elif path.suffix == ".json":
            json.loads(path.read_bytes())
    except (SafetensorError, ValueError, OSError):
        return False
    return True
