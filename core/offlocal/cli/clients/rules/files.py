"""Files that contain deny rules. Adding rules never replaces or removes anything in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from offlocal.cli.clients.config_file import ConfigFile, read_config_text
from offlocal.cli.clients.file_changes import FileChange


@dataclass(frozen=True)
class SettingsRuleFile:
    """A settings file that also contains the user's own settings."""

    path: Path
    rules: Mapping[str, Any]
    required_settings: Mapping[str, Any] = field(default_factory=dict)
    """Defaults for the keys without which the client rejects the file."""

    def plan_addition(self) -> FileChange | None:
        config = ConfigFile(self.path)
        config.add_missing((), self.rules)
        config.add_missing((), self.required_settings)
        return config.get_change()

    def plan_removal(self) -> FileChange | None:
        config = ConfigFile(self.path)
        config.remove_matching((), self.rules)
        if config.get_change():
            config.add_missing((), self.required_settings)
        return config.get_change()


@dataclass(frozen=True)
class DedicatedRuleFile:
    """A file that contains only offlocal's rules. It accumulates the blocks of every home on this machine."""

    path: Path
    blocks: Sequence[str]

    def plan_addition(self) -> FileChange | None:
        text = read_config_text(self.path)[0].replace("\r\n", "\n")
        missing_blocks = [block for block in self.blocks if block not in text]
        if not missing_blocks:
            return None
        return FileChange(self.path, "\n".join([*filter(None, [text]), *missing_blocks]).encode())

    def plan_removal(self) -> FileChange | None:
        return FileChange(self.path, None) if self.path.exists() else None


type RuleFile = SettingsRuleFile | DedicatedRuleFile
