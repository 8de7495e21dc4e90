"""Asking a server how many tokens its model can take. Each kind says so in a different place."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

OLLAMA_SMALLEST_WINDOW = 4096
_MOST_CHARACTERS_A_TOKEN = 6


@dataclass(frozen=True)
class Server:
    kind: str = ""
    """Ollama, llama-server or vLLM; empty when not recognised."""
    window: int = 0
    forwards: bool = False
    """Ollama passes this model's prompts on to another host."""


def identify(base_url: str, model: str, ask: Callable[..., dict[str, Any]]) -> Server:
    """`ask(url, body=None)` gives the JSON object at one of the server's URLs, or an empty one."""
    root = base_url.removesuffix("/v1")
    listed = _objects(ask(f"{base_url}/models"), "data")
    for entry in listed:
        if entry.get("id") == model:
            if window := _size(entry, "max_model_len"):
                return Server("vLLM", window)
            if window := _size(entry, "context_length") or _size(entry, "context_window"):
                return Server("", window)
    if window := _size(ask(f"{root}/props").get("default_generation_settings"), "n_ctx"):
        return Server("llama-server", window)
    if "models" not in (running := ask(f"{root}/api/ps")):
        # A proxy may pass on only /v1, but Ollama's list of models still gives it away.
        return Server("Ollama" if any(entry.get("owned_by") == "library" for entry in listed) else "")
    described = [ask(f"{root}/api/show", {"model": model}), *_named(ask(f"{root}/api/tags"), model)]
    if any(entry.get("remote_host") or entry.get("remote_model") for entry in described):
        return Server(forwards=True)
    if not (window := _ollama_window(running, model)):
        ask(f"{root}/api/generate", {"model": model})  # With no prompt, this only loads the model.
        window = _ollama_window(ask(f"{root}/api/ps"), model)
    return Server("Ollama", window)


def window_cut_to(prompt_tokens: int, characters: int) -> int:
    """The window, if usage betrays a cut prompt: too few tokens for the text, and a round number."""
    if prompt_tokens * _MOST_CHARACTERS_A_TOKEN > characters:
        return 0
    return next((2**power for power in range(11, 18) if abs(2**power - prompt_tokens) <= 16), 0)


def _ollama_window(running: dict[str, Any], model: str) -> int:
    return next((_size(entry, "context_length") for entry in _named(running, model)), 0)


def _named(listing: dict[str, Any], model: str) -> list[dict[str, Any]]:
    names = (model.lower(), f"{model.lower()}:latest")
    return [e for e in _objects(listing, "models") if str(e.get("name") or e.get("model")).lower() in names]


def _objects(reply: dict[str, Any], key: str) -> list[dict[str, Any]]:
    entries = reply.get(key)
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []


def _size(entry: Any, key: str) -> int:
    size = entry.get(key) if isinstance(entry, dict) else None
    return size if isinstance(size, int) and size > 0 else 0
