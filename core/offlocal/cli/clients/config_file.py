"""Edit a client's JSON or TOML config file in memory, preserving its comments, layout and encoding."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from offlocal.cli.clients.file_changes import FileChange
from offlocal.cli.clients.jsonc import JsonText
from offlocal.cli.clients.toml import TomlText
from offlocal.errors import OfflocalError, quoted
from offlocal.utils.files import read_text

MAX_CONFIG_BYTES = 10_000_000
_NEWLINE = re.compile(r"\r\n?|\n")
_NEXT_STEP = "Nothing was changed. Correct the file, and run the command again."


def read_config_text(path: Path) -> tuple[str, str]:
    """Return the text and its encoding. A missing file counts as empty."""
    return read_text(path, MAX_CONFIG_BYTES) if path.exists() else ("", "utf-8")


class ConfigFile:
    def __init__(self, path: Path, planned_changes: Sequence[FileChange] = ()) -> None:
        """If one of `planned_changes` is for `path`, editing continues from its content."""
        self.path = path
        text, self._encoding = read_config_text(path)
        for change in planned_changes:
            if change.path == path:
                text = (change.content or b"").decode(self._encoding)
        self._newline = match[0] if (match := _NEWLINE.search(text)) else "\n"
        self._document = self._parse_document(_NEWLINE.sub("\n", text))
        self._original_data = self._document.get_data()

    def get(self, *keys: str) -> Any:
        value = self._document.get_data()
        for depth, key in enumerate(keys):
            if value is None:
                break
            if not isinstance(value, dict):
                raise OfflocalError(
                    f"In {self.path}, {quoted(keys[depth - 1])} is not an object.", _NEXT_STEP
                )
            value = value.get(key)
        return value

    def set(self, keys: Sequence[str], value: object) -> None:
        if self.get(*keys) == value:
            return
        while len(keys) > 1 and self.get(*keys[:-1]) is None:
            keys, value = keys[:-1], {keys[-1]: value}
        self._apply_edit(self._document.set, keys, value)

    def remove(self, *keys: str) -> None:
        while self.get(*keys) is not None:
            self._apply_edit(self._document.remove, keys)

    def remove_item(self, keys: Sequence[str | int]) -> None:
        """Remove one value. `keys` may have list indexes."""
        self._apply_edit(self._document.remove, keys)

    def add_missing(self, keys: Sequence[str], value: object) -> None:
        """Add the missing keys and list items of `value`. Existing values are never replaced."""
        current_value = self.get(*keys)
        if current_value is None:
            self.set(keys, value)
        elif isinstance(value, Mapping):
            for key, child_value in value.items():
                self.add_missing((*keys, key), child_value)
        elif isinstance(value, list):
            if not isinstance(current_value, list):
                raise OfflocalError(f"In {self.path}, {quoted(keys[-1])} is not a list.", _NEXT_STEP)
            for item in value:
                if item not in current_value:
                    self._apply_edit(self._document.append, keys, item)

    def remove_matching(self, keys: Sequence[str], value: object) -> None:
        """Undo `add_missing`. Values that were edited since then are kept."""
        current_value = self.get(*keys)
        if current_value == value and keys:
            self.remove(*keys)
        elif isinstance(value, Mapping) and isinstance(current_value, dict):
            for key, child_value in value.items():
                self.remove_matching((*keys, key), child_value)
        elif isinstance(value, list) and isinstance(current_value, list):
            for index in reversed(range(len(current_value))):
                if current_value[index] in value:
                    self._apply_edit(self._document.remove, (*keys, index))
        if keys and current_value and not self.get(*keys):
            self.remove(*keys)

    def get_change(self) -> FileChange | None:
        """Return the pending change, or None if the edits left the data as it was."""
        if self._document.get_data() == self._original_data:
            return None
        text = self._document.get_text().replace("\n", self._newline)
        return FileChange(self.path, text.encode(self._encoding))

    def _apply_edit(self, operation: Callable[..., None], *arguments: object) -> None:
        try:
            operation(*arguments)
        except ValueError, RecursionError:
            raise OfflocalError(
                f"The layout of {self.path} cannot be edited safely.",
                "Nothing was changed. Paste in the entry that `offlocal install CLIENT --print` shows.",
            ) from None

    def _parse_document(self, text: str) -> JsonText | TomlText:
        language = "TOML" if self.path.suffix == ".toml" else "JSON"
        try:
            document = TomlText(text) if language == "TOML" else JsonText(text)
        except (ValueError, RecursionError) as error:
            raise OfflocalError(f"{self.path} is not valid {language}: {error}.", _NEXT_STEP) from None
        if not isinstance(document.get_data(), dict):
            raise OfflocalError(f"The top level of {self.path} is not an object.", _NEXT_STEP)
        return document
