"""The saved settings of the Server and ChatGPT pages. They contain no secret."""

import hashlib
import os
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from offlocal.plugin import OfflocalError, write_atomically
from offlocal.services import Installation

_SECTIONS_ADAPTER = TypeAdapter(dict[str, dict[str, str]])


def get_preferences_path(installation: Installation) -> Path:
    # It is outside the checkout, because it names a program to run and an agent could write there.
    digest = hashlib.sha256(os.fsencode(installation.home)).hexdigest()[:16]
    return installation.get_user_data_directory() / "console" / f"{digest}.json"


class Preferences:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read_section(self, section: str) -> dict[str, str]:
        return self._load_sections().get(section, {})

    def write_section(self, section: str, values: dict[str, str]) -> None:
        write_atomically(self._path, _SECTIONS_ADAPTER.dump_json({**self._load_sections(), section: values}))

    def _load_sections(self) -> dict[str, dict[str, str]]:
        try:
            return _SECTIONS_ADAPTER.validate_json(self._path.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            return {}
        except OSError, UnicodeError, ValidationError:
            raise OfflocalError(
                f"{self._path} cannot be read as the console's settings (JSON in UTF-8).",
                "Delete it to start from the defaults.",
            ) from None
