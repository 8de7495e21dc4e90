"""Structured replies from any OpenAI-compatible endpoint. docs/services.md gives the rules."""

from common.chat.client import Chat, Role, model_engine_is_set
from common.chat.failures import BadReply, ModelError
from common.chat.ledger import Call, Ledger
from common.chat.prompts import as_data

__all__ = ["BadReply", "Call", "Chat", "Ledger", "ModelError", "Role", "as_data", "model_engine_is_set"]
