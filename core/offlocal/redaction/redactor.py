"""The redactor: recognised secrets and known values, masked in text, lines and data."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import Any

from .controls import count_lines, find_ignoring_controls, reveal_controls, strip_controls
from .known_values import KnownValues
from .scanner import detect_spans
from .spans import Span, iter_masked_lines, mask_spans, normalize_spans
from .structured import DataRedactor

# A mask creates word boundaries, which can make another secret match.
_MAX_PASSES = 4
# Above this length, scanning only the masked lines first is cheaper than a second full pass.
_LONG_TEXT_LENGTH = 10_000
# Text is scanned this far past the part that will be shown, so that a secret across the cut is seen whole.
_LOOKAHEAD_LENGTH = 32_000
# One pattern search holds the interpreter's lock, so long logs are scanned in overlapping chunks.
_CHUNK_LINE_COUNT, _OVERLAP_LINE_COUNT = 4000, 400


class Redactor:
    """Masks recognisable secrets, and the exact values that it is given."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._known_values = KnownValues()
        for secret in [secrets] if isinstance(secrets, str) else secrets:
            self.add(secret)

    def add(self, secret: str) -> None:
        """Mask this value from now on, also where it is escaped or encoded."""
        self._known_values.add(secret)

    def text(self, text: str) -> str:
        """Remove control and invisible characters, then mask the secrets."""
        text = strip_controls(text)
        spans = self._find_spans(text)
        return self._mask_until_stable(text, spans) if spans else text

    def mask(self, text: str) -> str:
        """Mask the secrets, leaving control characters and line ends as they are."""
        return self._mask_until_stable(text, find_ignoring_controls(text, self._find_spans))

    def lines(self, lines: list[str]) -> list[str]:
        """Apply `text` to each line. Also masks a secret that spans several lines."""
        redacted_lines: list[str] = []
        for start in range(0, len(lines), _CHUNK_LINE_COUNT):
            overlap = min(start, _OVERLAP_LINE_COUNT)
            chunk = lines[start - overlap : start + _CHUNK_LINE_COUNT + _OVERLAP_LINE_COUNT]
            redacted_lines += self._redact_chunk(chunk)[overlap : overlap + _CHUNK_LINE_COUNT]
        return redacted_lines

    def _redact_chunk(self, lines: list[str]) -> list[str]:
        # The added line end keeps a last `\r` from counting differently than the others.
        redacted_lines = self.text("\n".join([*lines, ""])).split("\n")[:-1]
        if len(redacted_lines) == len(lines):
            return redacted_lines
        remaining_lines = iter(redacted_lines)
        return ["\n".join(islice(remaining_lines, count_lines(line))) for line in lines]

    def data(self, value: Any, *, strip_invisible: bool = False, max_length: int | None = None) -> Any:
        """Return a redacted copy of JSON-like data.

        Invisible characters are shown as escapes such as `\\u200b`, or removed if `strip_invisible` is true.
        Pass `max_length` if each string will be truncated to it: the rest may then be replaced by spaces.
        """
        redact_text: Callable[[str], str] = self.text if strip_invisible else self._mask_and_reveal
        if max_length is not None:
            redact_text = partial(self._redact_prefix, redact_text, max_length)
        return DataRedactor(redact_text, self._known_values.get_variants()).redact_value(value)

    def _redact_prefix(self, redact_text: Callable[[str], str], max_length: int, text: str) -> str:
        if len(text) <= max_length + _LOOKAHEAD_LENGTH:
            return redact_text(text)
        max_value_length = max(map(len, self._known_values.get_variants()), default=0)
        required_length = max_length + _LOOKAHEAD_LENGTH + max_value_length
        prefix_length = required_length
        # Masks can shorten the prefix, which would move its unchecked end into the part that is shown.
        while (prefix_length := prefix_length * 2) < len(text):
            if len(redacted_prefix := redact_text(text[:prefix_length])) >= required_length:
                return redacted_prefix[:required_length].ljust(
                    len(redacted_prefix) + len(text) - prefix_length
                )
        return redact_text(text)

    def _mask_and_reveal(self, text: str) -> str:
        if text.isascii() and text.isprintable():  # The common case, with nothing to reveal.
            return self._mask_until_stable(text, spans) if (spans := self._find_spans(text)) else text
        masked_text = self.mask(text)
        revealed_text = reveal_controls(masked_text)
        # Revealing exposes the content of escape sequences, which must be scanned as ordinary text.
        return masked_text if revealed_text == masked_text else self.mask(revealed_text)

    def _find_spans(self, text: str) -> list[Span]:
        return detect_spans(text) + self._known_values.find(text)

    def _mask_until_stable(self, text: str, spans: list[Span]) -> str:
        for _ in range(_MAX_PASSES):
            masked_text = mask_spans(text, normalize_spans(text, spans))
            if masked_text == text:
                break
            text = masked_text
            if len(text) > _LONG_TEXT_LENGTH and not self._has_unmasked_secret(
                "\n".join(iter_masked_lines(text))
            ):
                break
            spans = find_ignoring_controls(text, self._find_spans)
        return text

    def _has_unmasked_secret(self, text: str) -> bool:
        return bool(normalize_spans(text, find_ignoring_controls(text, self._find_spans)))
