"""Settings. They come from the process environment alone, never from a file that an agent can edit."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.utils.choices import find_choice
from offlocal.utils.git import find_git_root
from offlocal.utils.home import AUDIT_LOG_FILE, find_data_directory, find_home


@dataclass(frozen=True)
class Settings:
    home: Path
    data_directory: Path
    """Holds the local store and the audit log. Outside a git checkout it is `home`."""
    checkout: Path
    environ: Mapping[str, str] = field(repr=False)
    plugins: frozenset[str] | None
    tools: str
    elicitation_enabled: bool
    max_result_bytes: int
    timeout_seconds: float
    audit_log: Path | None
    database_url: str | None = field(repr=False)
    uses_short_commands: bool = False
    """Set if commands are shown in a terminal where a bare `offlocal` finds this program and this home."""

    @classmethod
    def load(cls, home: str | Path | None = None, environ: Mapping[str, str] | None = None) -> Self:
        environ = dict(os.environ) if environ is None else environ
        working_directory = _get_working_directory()
        home = home or environ.get("OFFLOCAL_HOME")
        home = _resolve_path("OFFLOCAL_HOME or --home", home) if home else find_home(working_directory)
        data_directory = find_data_directory(home)
        plugins = environ.get("OFFLOCAL_PLUGINS", "").replace(",", " ").lower().split()
        return cls(
            home=home,
            data_directory=data_directory,
            # Some clients start servers in `/`; the home that they were given then identifies the checkout.
            checkout=find_git_root(working_directory) or find_git_root(home) or working_directory,
            environ=environ,
            plugins=frozenset(name.removeprefix("offlocal-") for name in plugins) or None,
            tools=read_choice(environ, "OFFLOCAL_TOOLS", ["default", "all", "minimal"]),
            elicitation_enabled=read_choice(environ, "OFFLOCAL_APPROVAL", ["auto", "out-of-band"]) == "auto",
            max_result_bytes=int(read_number(environ, "OFFLOCAL_MAX_RESULT_BYTES", 16_000, least=1000)),
            timeout_seconds=read_number(environ, "OFFLOCAL_TIMEOUT_SECONDS", 15, least=0.05),
            audit_log=_get_audit_log_path(environ, data_directory),
            database_url=environ.get("OFFLOCAL_DATABASE_URL") or None,
        )

    def format_command(self, *arguments: str) -> str:
        """An `offlocal` command for a person to paste, which by default works from any directory."""
        # This server's paths mean nothing to the rest of a team.
        if self.database_url or self.uses_short_commands:
            return shlex.join(["offlocal", *arguments])
        return join_command([*find_executable("offlocal"), *arguments, "--home", str(self.home)])

    def server_command(self) -> list[str]:
        """What a client runs to serve this home."""
        return [*find_executable("offlocal-mcp"), "--home", str(self.home)]


def join_command(arguments: Sequence[str]) -> str:
    return subprocess.list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)


def find_executable(name: str) -> list[str]:
    """The absolute command of one of this installation's two programs."""
    if path := shutil.which(name, path=sysconfig.get_path("scripts")):
        return [path]
    return [sys.executable, "-m", {"offlocal": "offlocal", "offlocal-mcp": "offlocal.server"}[name]]


def get_api_url_variable(provider: str) -> str:
    return f"OFFLOCAL_{provider.upper()}_API_URL"


def read_choice(environ: Mapping[str, str], name: str, choices: Sequence[str]) -> str:
    """Read a setting that is one of `choices`. The first choice is the default."""
    text = environ.get(name, "").strip() or choices[0]
    if (choice := find_choice(text, choices)) is None:
        raise OfflocalError(f"{name} cannot be {quoted(text)}.", suggest(text, choices))
    return choice


def read_number(environ: Mapping[str, str], name: str, default: float, *, least: float) -> float:
    """Read a setting that is a finite number of at least `least`."""
    text = environ.get(name, "").strip()
    with suppress(ValueError):
        if least <= (value := float(text or default)) < float("inf"):
            return value
    raise OfflocalError(f"{name} cannot be {quoted(text)}.", f"Set it to a number of at least {least:g}.")


def _get_working_directory() -> Path:
    try:
        return Path.cwd()
    except OSError as error:
        raise OfflocalError(
            f"Cannot use the working directory: {error.strerror}.", "Start offlocal in another directory."
        ) from None


def _resolve_path(setting: str, path: str | Path) -> Path:
    try:
        return Path(path).expanduser().resolve()
    except RuntimeError:
        raise OfflocalError(
            f"Cannot resolve {quoted(path)} in {setting}: unknown user.", "Use an absolute path."
        ) from None


def _get_audit_log_path(environ: Mapping[str, str], data_directory: Path) -> Path | None:
    if path := environ.get("AUDIT_LOG"):
        return _resolve_path("AUDIT_LOG", path)
    # Each replica of a team would hold only a part of the log.
    return None if environ.get("OFFLOCAL_DATABASE_URL") else data_directory / AUDIT_LOG_FILE
