"""OAuth through the SDK's client, with its state in the OS keyring."""

import json
import sys
import time
import webbrowser
from contextlib import suppress

import anyio.to_thread
from filelock import FileLock
from mcp.client.oauth import (
    Challenge,
    OAuthApp,
    OAuthError,
    StoredTokens,
    StoreKey,
    UserAuth,
    authorize_in_browser,
)

from offlocal.plugin import OfflocalError, ProviderHost
from offlocal.redaction import reveal_controls

_LOCK_TIMEOUT_SECONDS = 10
# Windows Credential Manager holds 1,280 characters in one entry.
_ENTRY_LENGTH = 1200


class KeyringStore:
    """The SDK's `OAuthStore`. A file lock makes `compare_and_set` atomic across processes."""

    def __init__(self, host: ProviderHost) -> None:
        self._host = host

    async def get(self, key: StoreKey, /) -> str | None:
        def read_under_lock() -> str | None:
            with self._create_lock():
                return self._read(key)

        return self._register_tokens(key, await anyio.to_thread.run_sync(read_under_lock))

    async def compare_and_set(
        self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        def write_under_lock() -> bool:
            with self._create_lock():
                if self._read(key) != expected:
                    return False
                self._write(key, "" if value is None else json.dumps([value, ttl and time.time() + ttl]))
                return True

        self._register_tokens(key, value)
        return await anyio.to_thread.run_sync(write_under_lock)

    def _create_lock(self) -> FileLock:
        return FileLock(self._host.get_lock_directory() / "oauth.lock", timeout=_LOCK_TIMEOUT_SECONDS)

    def _read_entries(self, key: StoreKey) -> list[str]:
        entries: list[str] = []
        while entry := self._host.read_keyring(f"oauth/{key}/{len(entries)}"):
            entries.append(entry)
        return entries

    def _read(self, key: StoreKey) -> str | None:
        try:
            value, expires_at = json.loads("".join(self._read_entries(key)))
        except ValueError:  # There is no entry, or a write was interrupted.
            return None
        return None if expires_at and expires_at < time.time() else str(value)

    def _write(self, key: StoreKey, text: str) -> None:
        entries = [text[start : start + _ENTRY_LENGTH] for start in range(0, len(text), _ENTRY_LENGTH)]
        for index in reversed(range(max(len(entries), len(self._read_entries(key))))):
            self._host.write_keyring(f"oauth/{key}/{index}", entries[index] if index < len(entries) else None)

    def _register_tokens(self, key: StoreKey, value: str | None) -> str | None:
        if value and key.kind == "tokens" and (tokens := StoredTokens.model_validate_json(value).tokens):
            for token in filter(None, (tokens.access_token, tokens.refresh_token)):
                self._host.register_secret(token)
        return value


def create_auth(host: ProviderHost, name: str, url: str, account: str | None) -> UserAuth:
    """It opens no browser: without tokens, a request raises `AuthorizationRequiredError`."""
    return OAuthApp("offlocal", store=KeyringStore(host)).auth(url, user_id=name, account=account)


def store_challenge(host: ProviderHost, name: str, account: str | None, challenge: Challenge) -> None:
    """Keep a demand for more scopes, so that the person's next login asks for them."""
    if challenge.params.get("error") == "insufficient_scope":
        with suppress(OfflocalError):
            host.write_keyring(_get_challenge_key(name, account), challenge.model_dump_json())


def _get_challenge_key(name: str, account: str | None) -> str:
    return f"oauth/challenge/{name}/{account or ''}"


async def log_in(host: ProviderHost, name: str, url: str, account: str | None) -> None:
    key = _get_challenge_key(name, account)
    challenge = Challenge.model_validate_json(text) if (text := host.read_keyring(key)) else None
    if challenge and challenge.server_url == url:
        host.write_keyring(key, None)
    else:
        challenge = None
    try:
        await authorize_in_browser(create_auth(host, name, url, account), challenge, open_url=_open_browser)
    except OAuthError as error:
        raise OfflocalError(f"Signing in to {name} failed: {error}") from None


async def log_out(host: ProviderHost, name: str, url: str, account: str | None) -> None:
    try:
        await create_auth(host, name, url, account).delete_tokens()
    except OAuthError as error:
        raise OfflocalError(f"Signing out of {name} failed: {error}") from None


async def _open_browser(url: str) -> None:
    sys.stderr.write(f"Sign in at this address if no browser opens:\n{reveal_controls(url)}\n")
    await anyio.to_thread.run_sync(webbrowser.open, url, abandon_on_cancel=True)
