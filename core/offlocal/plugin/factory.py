"""Providers that a person defines in the store, and that a factory builds while the process runs."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel

type Definition = Mapping[str, Any]
"""JSON data in the factory's own format. It holds no secret."""


@dataclass(frozen=True, kw_only=True)
class ProviderHost:
    """What the process offers to a factory."""

    checkout: Path
    environ: Mapping[str, str]
    timeout_seconds: float
    start_background_task: Callable[[Callable[[], Awaitable[None]]], object]
    """The task is cancelled, and awaited, when the process shuts down."""
    find_credential: Callable[[str, str | None], str | None]
    """The value of a variable for an account, from the process environment or the keyring."""
    read_keyring: Callable[[str], str | None]
    write_keyring: Callable[[str, str | None], None]
    """A value of None removes the entry."""
    register_secret: Callable[[str], None]
    redact_text: Callable[[str], str]
    get_lock_directory: Callable[[], Path]
    """A directory that all of this user's processes share."""
    update_definition: Callable[[str, Callable[[Definition], Definition]], None]
    """Change a provider's stored definition atomically. No person is asked, so it must grant nothing."""


class ProviderFactory(ABC):
    """Point an entry point of the group `offlocal.factories` at a subclass.

    The entry point's name is also a section of config.yaml. The class is loaded only when the store or
    the file has such a provider.
    """

    section_model: ClassVar[type[BaseModel]]
    """One entry of the section in config.yaml."""

    def __init__(self, host: ProviderHost) -> None:
        self.host = host

    @abstractmethod
    def build_provider(
        self, name: str, definition: Definition, resources: Sequence[Mapping[str, Any]]
    ) -> object:
        """Return an object that implements the hooks. `resources` are those of the provider's mappings."""

    @abstractmethod
    def build_definition(self, name: str, section: Any, previous: Definition | None) -> Definition:
        """Convert an instance of `section_model`. This must run nothing: no person has confirmed it yet."""

    @abstractmethod
    def describe_definition(self, definition: Definition) -> str:
        """Everything that a person must see before the definition is stored."""

    @abstractmethod
    async def complete_definition(self, name: str, definition: Definition) -> tuple[Definition, list[str]]:
        """After `init`, return the definition with what was discovered, and the lines to confirm."""

    @abstractmethod
    def release_provider(self, name: str) -> None:
        """Free what a provider holds, now that it is removed."""
