"""Match an enumerated value as people and models spell it."""

import re
from collections.abc import Iterable

# A synonym applies only where its value is one of the choices. Ambiguous words are left out on purpose.
_SYNONYMS = {
    "production": ("prod", "prd", "live"),
    "staging": ("stage", "stg"),
    "development": ("dev", "develop"),
    "allow": ("allowed",),
    "approval_required": ("approval", "require_approval", "requires_approval", "ask"),
    "block": ("blocked", "deny"),
    "env_change": ("env_write",),
    "warn": ("warning",),
    "canceled": ("cancelled",),
    "cancelled": ("canceled",),
}


def find_choice(text: str, choices: Iterable[str]) -> str | None:
    """Return the one choice that `text` means, ignoring case and word separators and allowing synonyms."""
    key, choices_by_key = _build_key(text), dict[str, set[str]]()
    for choice in choices:
        if choice == text:
            return choice
        choices_by_key.setdefault(_build_key(choice), set()).add(choice)
    matches = choices_by_key.get(key) or {
        *choices_by_key.get(_build_key(value), ())
        for value, synonyms in _SYNONYMS.items()
        if key in map(_build_key, synonyms)
    }
    return matches.pop() if len(matches) == 1 else None


def _build_key(text: str) -> str:
    return re.sub(r"[\s_.-]+", "", text).casefold()
