"""Generate and verify the secrets of team tokens."""

import hashlib
import re
import secrets

from offlocal.auth.principal import Principal
from offlocal.models.records import Token
lazy from offlocal.store.database import Store

_PREFIX = "olk_"
_SECRET_PATTERN = re.compile(f"{_PREFIX}[0-9a-f]{{64}}")


def generate_secret() -> str:
    return _PREFIX + secrets.token_hex(32)


def hash_secret(secret: str) -> str:
    # The secret is 256 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def authenticate_token(store: Store, secret: str) -> Token | None:
    """The store is queried every time, so that a revocation holds on every replica at once."""
    secret = secret.strip()
    return store.tokens.find_active(hash_secret(secret)) if _SECRET_PATTERN.fullmatch(secret) else None


def build_principal(token: Token, interface: str) -> Principal:
    """The rights of a token's holder in the CLI or the console."""
    return Principal(interface, token.role, token.name, token.projects)
