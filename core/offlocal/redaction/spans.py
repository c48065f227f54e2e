"""Merging and masking spans of text."""

from collections.abc import Iterable, Iterator

from .patterns import compile_lazily

MASK = "[REDACTED]"

type Span = tuple[int, int]

_line_content = compile_lazily(r"[^\x00-\x08\x0a-\x1f\x85\u2028\u2029]+")


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """Sort the spans and join those that overlap or touch."""
    merged: list[Span] = []
    merged_end = -1
    for span in sorted(spans):
        if span[0] > merged_end:
            merged.append(span)
            merged_end = span[1]
        elif span[1] > merged_end:
            merged_end = span[1]
            merged[-1] = (merged[-1][0], merged_end)
    return merged


def normalize_spans(text: str, spans: list[Span]) -> list[Span]:
    """Merge the spans, dropping those inside an existing mask and extending those that overlap one."""
    if MASK not in text:
        return merge_spans(spans)
    mask_length = len(MASK)
    extended_spans = []
    for start, end in spans:
        first_mask_index = text.find(MASK, max(0, start - mask_length + 1), start + mask_length)
        last_mask_index = text.find(MASK, max(0, end - mask_length), end + mask_length - 1)
        if first_mask_index < 0 or end > first_mask_index + mask_length:
            extended_spans.append(
                (
                    start if first_mask_index < 0 else first_mask_index,
                    end if last_mask_index < 0 else last_mask_index + mask_length,
                )
            )
    return merge_spans(extended_spans)


def mask_spans(text: str, spans: Iterable[Span]) -> str:
    """Replace merged spans by the mask, one for each line, to preserve the line count."""
    segments = []
    position = 0
    for start, end in spans:
        secret = text[start:end]
        segments.append(text[position:start])
        segments.append(MASK if secret.isprintable() else _line_content().sub(MASK, secret))
        position = end
    segments.append(text[position:])
    return "".join(segments)


def iter_masked_lines(text: str) -> Iterator[str]:
    """Yield each line that contains a mask, together with the next line."""
    position = text.find(MASK)
    while position >= 0:
        line_end = text.find("\n", position) + 1 or len(text)
        yield text[text.rfind("\n", 0, position) + 1 : text.find("\n", line_end) + 1 or len(text)]
        position = text.find(MASK, line_end)
