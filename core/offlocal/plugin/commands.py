"""How a provider describes its command-line programs and API hosts to the shell hook. See docs/shell.md."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qsl, unquote

from offlocal.models.enums import Capability
from offlocal.plugin.call import Environment, Peer

UNKNOWN_TEXT = "\ufffc"
"""Replaces the part of an argument, a variable or a file that is known only once the command runs."""
# urlsplit rejects what a shell's variables can leave in a host.
_URL_PATTERN = re.compile(r"(?:\w+://)?([^/?#]*)([^?#]*)\??([^#]*)")


def is_unknown(*texts: str | None) -> bool:
    """Whether any of `texts` contains `UNKNOWN_TEXT`."""
    return any(text and UNKNOWN_TEXT in text for text in texts)


@dataclass(frozen=True)
class CommandTarget:
    """What a command would touch. If it matches no mapping, a change needs approval."""

    provider: str
    label: str
    matches: Callable[[Any, Environment], bool] = lambda resource, environment: False
    """Given a mapping's resource and environment, whether the command may touch it."""
    _: KW_ONLY
    is_certain: bool = True
    """False if it cannot be determined. A change then needs approval, and each match's rules apply too."""
    is_partial: bool = False
    """It is one part of the resource, such as a branch, so the mappings that do not match are unaffected."""
    query_action: str | None = None
    """For a database, the action that runs SQL. It becomes the `action` of a database client's effect."""
    migration_action: str | None = None


@dataclass(frozen=True)
class CommandEffect:
    """One thing that a command would do to a remote resource."""

    summary: str
    """The program and its subcommand, without values."""
    capability: Capability
    target: CommandTarget
    _: KW_ONLY
    further_capabilities: Sequence[Capability] = ()
    action: str | None = None
    """The offlocal action that does the same job. Rules that name it apply."""
    sql: str | None = None
    """The SQL that it sends. Its classification raises `capability`."""
    is_migration: bool = False
    """`sql` is classified as a migration rather than as a query."""
    migrations: Sequence[Path] = ()
    """The migration files that it may apply, oldest first."""
    live: bool = False
    affects_environment: bool = True
    """False for a write that changes no running system. It needs no approval by default."""
    reveals_secrets: bool = False
    """It prints or downloads the target's secrets, which needs approval in production."""
    needs_approval: str | None = None
    """Why a person must see it, whatever the rules say."""
    because: str | None = None
    """Why it has this capability, if the summary does not say."""
    secrets: Sequence[str] = field(default=(), repr=False)
    """Values in the command that must be masked."""


class Invocation(ABC):
    """One program that the command would start. Its files include what earlier commands would write."""

    program: str
    arguments: Sequence[str]
    directory: Path
    variables: Mapping[str, str]
    stdin: str | None
    """None if nothing is piped or redirected to it."""

    @abstractmethod
    def list_mappings(self, provider: str) -> Sequence[Peer[Any]]: ...

    @abstractmethod
    def read_file(self, path: str | Path) -> str | None:
        """The text, or None if there is no such file. An approval is bound to each file that is read."""

    @abstractmethod
    def write_file(self, path: str | Path, text: str | None) -> None:
        """Let later commands see the file with this text, or without the file. Nothing is written to disk."""

    @abstractmethod
    def list_files(self, directory: str | Path, pattern: str) -> list[Path]:
        """The sorted paths that match the glob `pattern` in `directory`."""

    @abstractmethod
    def set_output(self, text: str) -> None:
        """Declare what the program prints, for pipes and substitutions."""

    @abstractmethod
    def run_command(self, arguments: Sequence[str], target: CommandTarget) -> None:
        """Declare that the program starts another one with the variables of `target`."""

    @abstractmethod
    def identify_database(self, connection_string: str) -> CommandTarget | None:
        """The target of a database URL, or None if the database is local."""

    def read_json(self, path: str | Path) -> dict[str, Any]:
        """The file's JSON object. It is empty if the file is missing or has anything else."""
        return parse_json_object(self.read_file(path))

    def find_ancestor(self, *paths: str, start: str | Path = ".") -> Path | None:
        """The nearest directory, from `start` upwards, that has one of the files in `paths`."""
        start = (self.directory / start).resolve()
        for directory in (start, *start.parents):
            if any(self.read_file(directory / path) is not None for path in paths):
                return directory
        return None


@dataclass(frozen=True)
class CommandRequest:
    """An HTTP request that a program such as curl would send."""

    method: str
    host: str
    path: str
    query: Mapping[str, str]
    credential: str = field(repr=False)
    """The user name and password, or the Authorization header."""
    body: str

    @classmethod
    def from_url(cls, method: str, url: str, *, credential: str = "", body: str = "") -> Self:
        """`url` may lack a scheme."""
        authority, path, query = _URL_PATTERN.findall(url)[0]
        user, _, address = authority.rpartition("@")
        host = address.partition(":")[0].lower().removesuffix(".")
        parameters = dict(parse_qsl(query, keep_blank_values=True))
        return cls(method.upper(), host, unquote(path), parameters, credential or user, body)

    @property
    def is_read(self) -> bool:
        return self.method in ("GET", "HEAD", "OPTIONS")

    @property
    def capability(self) -> Capability:
        """What the method implies."""
        return "read" if self.is_read else "delete" if self.method == "DELETE" else "write"

    @property
    def summary(self) -> str:
        return f"{self.method} {self.host}{self.path}"

    def parse_body(self) -> dict[str, Any]:
        return parse_json_object(self.body)


@dataclass(frozen=True)
class Program:
    names: Sequence[str]
    """Its executables, and the packages that `npx` runs it from."""
    describe: Callable[[Invocation], Iterable[CommandEffect]]
    """Yields nothing for a local command. It must run no program and send no request."""
    keywords: Sequence[str] = ()
    """If given, only a command that also has one of these words can have an effect."""


@dataclass(frozen=True, kw_only=True)
class CommandSpec:
    programs: Sequence[Program] = ()
    hosts: Sequence[str] = ()
    """The domains of the provider's API. Their subdomains match too."""
    path_prefixes: Sequence[str] = ()
    """Paths that identify the API when a request's host is unknown."""
    describe_request: Callable[[CommandRequest, Invocation], Iterable[CommandEffect]] | None = None
    identify_database: Callable[[str, str], CommandTarget | None] | None = None
    """Given the host and the user of a database connection, the target if the database is the provider's."""
    example: str | None = None
    """A command that the default policy stops in the sample project, for `offlocal demo`."""


def parse_json_object(text: str | None) -> dict[str, Any]:
    try:
        value = json.loads(text or "", strict=False)
    except ValueError, RecursionError:
        return {}
    return value if isinstance(value, dict) else {}
