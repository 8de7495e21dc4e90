"""Structured replies from any OpenAI-compatible endpoint. docs/model-engine.md gives the rules."""

from common.chat.client import Chat, Role, model_engine_is_set
from common.chat.failures import BadReply, Filtered, ModelError
from common.chat.ledger import Call, Ledger
from common.chat.prompts import as_data

__all__ = [
    "BadReply",
    "Call",
    "Chat",
    "Filtered",
    "Ledger",
    "ModelError",
    "Role",
    "as_data",
    "model_engine_is_set",
]
