"""API tokens."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from common import audit
from common.errors import ProofdeskError
from editorial.access import actor_name
from editorial.accounts.models import Token, key_hash, new_key

MAX_TOKENS = 50
_USE_NOTED_EVERY = timedelta(minutes=5)


@transaction.atomic
def create_token(owner: User, name: str) -> str:
    """The key, which cannot be had again."""
    if owner.tokens.count() >= MAX_TOKENS:
        raise ProofdeskError(f"One person can hold {MAX_TOKENS} tokens. Revoke one first.")
    key = f"pd_{new_key()}"
    token = owner.tokens.create(name=name, key_hash=key_hash(key))
    audit.record("token.created", actor_name(owner), token=token.pk)
    return key


@transaction.atomic
def revoke_token(owner: User, token_id: int) -> None:
    deleted, _ = owner.tokens.filter(pk=token_id).delete()
    if not deleted:
        raise ProofdeskError("You have no such token. It may have been revoked already.")
    audit.record("token.revoked", actor_name(owner), token=token_id)


def token_owner(key: str) -> User | None:
    tokens = Token.objects.filter(key_hash=key_hash(key))
    token = tokens.filter(owner__is_active=True).select_related("owner").first()
    if token is None:
        return None
    now = timezone.now()
    if token.used_at is None or now - token.used_at > _USE_NOTED_EVERY:
        tokens.update(used_at=now)
    return token.owner
