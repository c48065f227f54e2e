"""The commands and directories that the deny rules protect, independent of any client's syntax."""

import os
from dataclasses import dataclass
from pathlib import PurePath

from offlocal.settings import Settings, find_executable, join_command
from offlocal.utils.home import HOME_NAME

# Each of these can approve a call, loosen policy, change a target or credential, write in a person's name,
# or remove audit entries.
DENIED_COMMANDS = (
    "approve",
    "release",
    "unlock",
    "console",
    "init",
    "map",
    "upstream",
    "mappings confirm",
    "mappings remove",
    "policy add",
    "policy export",
    "policy remove",
    "project rename",
    "project remove",
    "env add",
    "env set",
    "env rename",
    "env remove",
    "audit archive",
    "memory add",
    "memory remove",
    "login",
    "logout",
    "secret set",
    "secret remove",
    "token",
    "store",
    "uninstall",
    "hook",
    "--home",  # This option can precede any command.
)
DENY_MESSAGE = "Only the person may do this. Tell them what you need, and wait."
STATE_DIRECTORIES = (HOME_NAME, ".git/offlocal")
"""Relative to any checkout: the home, and the store in git's common directory."""


@dataclass(frozen=True)
class RuleTargets:
    """The targets that are specific to this machine. The defaults are valid on every machine."""

    executable: tuple[str, ...] = ("offlocal",)
    program_suffixes: tuple[str, ...] = ("",)
    """What can follow `offlocal` in a command line, such as `.EXE` or a closing quote."""
    directories: tuple[PurePath, ...] = ()
    """State directories that STATE_DIRECTORIES does not match."""


def collect_rule_targets(settings: Settings) -> RuleTargets:
    command = find_executable("offlocal")
    suffixes = ["", join_command(command).rpartition("offlocal")[2], ".exe" if os.name == "nt" else ""]
    directories = [
        directory
        for directory in dict.fromkeys([settings.home, settings.data_directory])
        if not any(directory.match(pattern) for pattern in STATE_DIRECTORIES)
    ]
    return RuleTargets(tuple(command), tuple(dict.fromkeys(suffixes)), tuple(directories))
