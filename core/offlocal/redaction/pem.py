"""Private keys in PEM or PGP armour, also with log prefixes, escaped line ends or a marker missing."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from .patterns import compile_lazily
from .spans import Span
from .values import is_generated

_marker = compile_lazily(r"---- ?(BEGIN|END) ([A-Z0-9 ]{1,40}?) ?-{4,5}|(Private-Lines): \d+")
_line = compile_lazily(r"(?:[^\r\n\\]|\\(?!\\{0,3}[nr]))++")
_base64_run = compile_lazily(r"(?:(?<=\\[nr])|(?<![A-Za-z0-9+/\\]))(?:[A-Za-z0-9+/]|\\/){16,}+=*")
_short_final_line = compile_lazily(
    r"""(?:(?<=\\[nr])|(?<![^\s"']))[+-]?(=?[A-Za-z0-9+/]{1,40}=*)["',;}\\ +]{0,6}$"""
)
_header = compile_lazily(r"Proc-Type:|DEK-Info:|Version:|Comment:|^\W*$|^\S*\d:\d\d\S*\s*$")


def find_private_keys(text: str) -> Iterator[Span]:
    # Each marker is (start, end, begins a private key, ends a private key).
    markers = [(0, 0, False, False)]
    for match in _marker().finditer(text):
        is_private = bool(match[3]) or "PRIVATE" in match[2] or "SECRET" in match[2]
        markers.append((*match.span(), is_private and match[1] != "END", is_private and match[1] == "END"))
    markers.append((len(text), len(text), False, False))
    for (_, start, has_begin_marker, _), (end, _, _, has_end_marker) in pairwise(markers):
        if has_begin_marker and has_end_marker:
            yield from _find_between_markers(text, _iter_line_spans(text, start, end))
        elif has_begin_marker:
            yield from _find_next_to_marker(text, _iter_line_spans(text, start, end), is_reversed=False)
        elif has_end_marker:
            yield from _find_next_to_marker(
                text, reversed(list(_iter_line_spans(text, start, end))), is_reversed=True
            )


def _iter_line_spans(text: str, start: int, end: int) -> Iterator[Span]:
    for match in _line().finditer(text, start, end):
        line_start, line_end = match.span()
        if text[line_start - 1 : line_start] == "\\":  # The letter of an escaped line end.
            line_start += 1
        if text[line_start:line_end].strip("\\"):
            yield line_start, line_end


def _find_key_material(text: str, line: Span) -> list[Span]:
    return [
        match.span()
        for match in _base64_run().finditer(text, *line)
        if match[0] != match[0].lower() and (len(match[0]) >= 60 or is_generated(match[0]))
    ]


def _find_final_line(text: str, line: Span) -> list[Span]:
    """Return the span of the short last line of a key, if `line` is one."""
    match = _short_final_line().search(text, max(line[0], line[1] - 48), line[1])
    return [match.span(1)] if match else []


def _find_between_markers(text: str, lines: Iterable[Span]) -> Iterator[Span]:
    # Code that only mentions both markers has no key material between them.
    final_lines_remaining = 0
    for line in lines:
        if key_spans := _find_key_material(text, line):
            final_lines_remaining = 2  # PGP adds a checksum line.
            yield from key_spans
            yield from _find_final_line(text, (key_spans[-1][1], line[1]))
        elif final_lines_remaining:
            final_lines_remaining -= 1
            yield from _find_final_line(text, line)


def _find_next_to_marker(text: str, lines: Iterable[Span], *, is_reversed: bool) -> Iterator[Span]:
    """Scan outward from an unpaired marker while `lines` contain key material."""
    is_in_key = False
    final_line_spans: list[Span] = []
    for line_index, line in enumerate(lines):
        if key_spans := _find_key_material(text, line):
            is_in_key = True
            yield from final_line_spans + key_spans
            final_line_spans = []
        elif is_in_key:
            if not is_reversed:
                candidates = _find_final_line(text, line)
                yield from (
                    (start, end)
                    for start, end in candidates
                    if text[end - 1] == "=" or is_generated(text[start:end])
                )
            return
        elif is_reversed and line_index < 3:
            final_line_spans += _find_final_line(text, line)
        elif is_reversed or line_index > 5 or (line_index and not _header().search(text[line[0] : line[1]])):
            return
