"""Values in the OS keyring, with an index of their names.

A keyring cannot be listed and is slow to load, so an index of marker files says which entries exist.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

lazy import keyring

from offlocal.errors import OfflocalError
from offlocal.utils.home import get_user_data_directory

_SERVICE_NAME = "offlocal"


class Keyring:
    @cached_property
    def backend(self) -> Any:
        """It has the functions `get_password`, `set_password` and `delete_password`."""
        return keyring

    @cached_property
    def index_directory(self) -> Path:
        return get_user_data_directory() / "keyring-index"

    def list_names(self) -> list[str]:
        return sorted(unquote(entry.name) for entry in self.index_directory.glob("*"))

    def list_secret_names(self, environment_id: str) -> list[str]:
        prefix = build_secret_key(environment_id, "")
        return [name.removeprefix(prefix) for name in self.list_names() if name.startswith(prefix)]

    def get(self, name: str) -> str | None:
        if not self._get_marker(name).exists():
            return None
        with _map_backend_errors():
            value: str | None = self.backend.get_password(_SERVICE_NAME, name)
        return value

    def set(self, name: str, value: str) -> None:
        with _map_backend_errors():
            self.backend.set_password(_SERVICE_NAME, name, value)
            stored_value = self.backend.get_password(_SERVICE_NAME, name)
        # Some backends accept a value and drop it.
        if stored_value != value:
            raise _build_error("it did not keep the value")
        self.index_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._get_marker(name).touch()

    def remove(self, name: str) -> None:
        if self.get(name) is not None:
            with _map_backend_errors():
                self.backend.delete_password(_SERVICE_NAME, name)
        self._get_marker(name).unlink(missing_ok=True)

    def _get_marker(self, name: str) -> Path:
        return self.index_directory / quote(name, safe="")


def build_secret_key(environment_id: str, name: str) -> str:
    """The keyring entry of a value that a person stored for one environment."""
    return f"secret/{environment_id}/{name}"


@contextmanager
def _map_backend_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Backends raise platform errors too, whose text may hold the value.
        raise _build_error(type(error).__name__) from None


def _build_error(cause: str) -> OfflocalError:
    return OfflocalError(
        f"The OS keyring cannot be used ({cause}).",
        "Unlock it or, on a Linux server, start a Secret Service such as gnome-keyring. "
        "Tokens can be set as environment variables instead.",
    )
