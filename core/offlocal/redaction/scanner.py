"""Runs the finders whose trigger substrings occur in a text."""

from collections.abc import Callable, Iterator

from .assignments import find_assignments
from .context_rules import CONTEXT_RULES, find_cookies
from .controls import find_ignoring_controls
from .names import NAME_STEMS
from .pem import find_private_keys
from .public_keys import is_public_key
from .spans import Span, normalize_spans
from .token_formats import find_formatted_tokens

type Finder = Callable[[str], Iterator[Span]]

_FINDERS: list[tuple[tuple[str, ...], Finder]] = [
    (("private",), find_private_keys),
    (("cookie", " -b "), find_cookies),
    *((rule.triggers, rule.find) for rule in CONTEXT_RULES),
]
_STEMS = frozenset(NAME_STEMS)
_LONG_TEXT_LENGTH = 10_000


def _normalize_for_triggers(text: str) -> str:
    """Lowercase `text` and remove digits. Deduplicate the lines of long text, which shrinks logs."""
    normalized_text = text.encode("ascii", "replace").lower().translate(None, b"0123456789").decode("ascii")
    return "\n".join(set(normalized_text.split("\n"))) if len(text) > _LONG_TEXT_LENGTH else normalized_text


_TRIGGERS = [
    (trigger, _normalize_for_triggers(trigger))
    for trigger in _STEMS.union(*(triggers for triggers, _ in _FINDERS))
]


def find_secrets(text: str) -> list[tuple[int, int]]:
    """The `(start, end)` offsets of recognisable secrets, in order and without overlaps."""
    return normalize_spans(text, find_ignoring_controls(text, detect_spans))


def detect_spans(text: str) -> list[Span]:
    """Return unsorted spans. `text` must not contain control characters."""
    spans = list(find_formatted_tokens(text))
    normalized_text = _normalize_for_triggers(text)
    # Substring tests are much cheaper than patterns, and most text passes none of them.
    if matched_triggers := {
        trigger for trigger, normalized_trigger in _TRIGGERS if normalized_trigger in normalized_text
    }:
        if stems := matched_triggers & _STEMS:
            spans += find_assignments(text, stems)
        for triggers, find in _FINDERS:
            if not matched_triggers.isdisjoint(triggers):
                spans += find(text)
    return [(start, end) for start, end in spans if not is_public_key(text[start:end])]
