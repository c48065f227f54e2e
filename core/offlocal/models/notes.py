"""The values by which the store finds notes."""

import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from offlocal.utils.home import CONFIG_FILE


@dataclass(frozen=True, kw_only=True)
class NoteFilter:
    environment: str | None = None
    """The notes of this environment and those of the whole project."""
    query: str | None = None
    """Every word must occur in the note or its tags, in any case."""
    is_by_person: bool | None = None
    before: tuple[str, str] | None = None
    """The `created_at` and `id` of the last note of the previous page."""


def is_person(author: str) -> bool:
    return author.startswith("person (") or author == CONFIG_FILE


def fold_text(text: str) -> str:
    """SQLite and PostgreSQL fold case differently, so both compare text that was folded here."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def compute_text_digest(text: str) -> str:
    """PostgreSQL cannot index a text as long as a note."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def build_index_values(text: str, tags: Sequence[str], author: str) -> dict[str, Any]:
    """The derived columns of the `notes` table."""
    return {
        "search_text": fold_text(" ".join([text, *tags])),
        "text_digest": compute_text_digest(text),
        "is_by_person": is_person(author),
    }
