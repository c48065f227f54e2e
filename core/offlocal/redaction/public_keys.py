"""Recognises keys that have the format of a secret but are public."""

from typing import Any
lazy import hashlib
lazy import hmac
lazy import json
lazy from base64 import urlsafe_b64decode, urlsafe_b64encode

from .patterns import compile_lazily

_jwt = compile_lazily(r"eyJ[\w-]+\.([\w-]{2,8192})\.[\w-]*")

# Supabase publishes these defaults of its local stack, which are the same on every machine.
_DEMO_SIGNING_KEY = b"super-secret-jwt-token-with-at-least-32-characters-long"
_DEMO_SECRET_KEY_SHA256 = "c85debb55f2f204d868cc1552c42faa143b4c675f61363ab040dd50b5b5304cd"


def decode_claims(token: str) -> dict[str, Any] | None:
    """Return the unverified claims of `token`, or None if it is not a JWT."""
    if not (match := _jwt().fullmatch(token)):
        return None
    try:
        claims = json.loads(urlsafe_b64decode(match[1] + "=="))
    except ValueError, RecursionError:
        return None
    return claims if isinstance(claims, dict) else None


def is_public_key(token: str) -> bool:
    """Return whether `token` is a Supabase anon key, or a demo key of the local Supabase stack."""
    if token.startswith("sb_secret_") and token.isascii():
        return hashlib.sha256(token.encode()).hexdigest() == _DEMO_SECRET_KEY_SHA256
    claims = decode_claims(token)
    if not claims or claims.get("iss") not in ("supabase", "supabase-demo"):
        return False
    return claims.get("role") == "anon" or _has_demo_signature(token)


def _has_demo_signature(token: str) -> bool:
    """Self-hosted stacks sign the demo claims with a private key, so the claims alone prove nothing."""
    signed_text, _, signature = token.rpartition(".")
    digest = hmac.digest(_DEMO_SIGNING_KEY, signed_text.encode(), "sha256")
    return urlsafe_b64encode(digest).decode().rstrip("=") == signature
