"""Terminal escape sequences, control characters and invisible characters."""

import re
from bisect import bisect_right
from collections.abc import Callable

from .patterns import compile_lazily
from .spans import Span

_INVISIBLE = (
    r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    r"\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_EMOJI = r"[\xa9\xae\u203c\u2049\u2122\u2139\u2190-\u2bff\u2934\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
_JOINING_LETTER = r"[\u0620-\u0dff\u0f00-\u109f\u1780-\u17b3\u17b6-\u17ff\u1820-\u18af\ufb50-\ufdff]"
_IDEOGRAPH = r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"

# Evaluated after an invisible character. Excludes those that a script or an emoji requires.
_NOT_ORTHOGRAPHIC = (
    rf"(?<!{_JOINING_LETTER}[\u200c\u200d])"
    r"(?<![\u1820-\u18af][\u180b-\u180f])"
    rf"(?<!{_EMOJI}[\ufe0e\ufe0f])"
    rf"(?<!{_IDEOGRAPH}[\ufe00-\ufe02\U000e0100-\U000e01ef])"
    rf"(?!(?:(?<={_EMOJI}\u200d)|(?<={_EMOJI}\ufe0f\u200d)){_EMOJI})"
    r"(?!(?<=[0-9#*]\ufe0f)\u20e3)"
)
# Tag characters can encode hidden text, so they are kept only in the three flags that Unicode recommends.
_FLAG = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in region + "\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
)
_FLAG_TAGS = rf"(?<=\U0001f3f4)(?:{_FLAG})"
# Only the introducer of an unterminated control string is removed, so the text after it is kept.
_STRING_BODY = r"[^\x07\x1b\x90\x98\x9c-\x9f\r\n]*+(?:\x07|\x1b\\|\x9c)"
_CSI_BODY = r"[0-?]*+[ -/]*+[@-~]"
_SEQUENCE = (
    rf"(?<=\x1b)(?:\[{_CSI_BODY}|[\]PX^_]{_STRING_BODY}|[()*+#%][0-~]|[6-9=>DEHMNOZc\\\]])"
    rf"|(?<=\x9b){_CSI_BODY}|(?<=[\x90\x98\x9d-\x9f]){_STRING_BODY}"
)

_candidate = compile_lazily(rf"[{_INVISIBLE}]")
_removable = compile_lazily(rf"(?P<flag>{_FLAG_TAGS})|[{_INVISIBLE}](?:{_SEQUENCE}|{_NOT_ORTHOGRAPHIC})")
_removable_ascii = compile_lazily(rf"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f](?:{_SEQUENCE}|)")
_revealable = compile_lazily(rf"(?P<flag>{_FLAG_TAGS})|[{_INVISIBLE}\r\u2028\u2029]{_NOT_ORTHOGRAPHIC}")

_PRINTABLE_BYTES = bytes([9, 10, 13, *range(32, 127)])


def _has_invisible_characters(text: str) -> bool:
    if text.isascii():
        return bool(text.encode("ascii").translate(None, _PRINTABLE_BYTES))
    return _candidate().search(text) is not None


def strip_controls(text: str) -> str:
    """Remove escape sequences and invisible characters, and normalize line endings to `\\n`."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return _removable_ascii().sub("", text) if _has_invisible_characters(text) else text
    text = text.replace("\u2028", "\n").replace("\u2029", "\n")
    return (
        _removable().sub(lambda match: match["flag"] or "", text) if _has_invisible_characters(text) else text
    )


def count_lines(text: str) -> int:
    """Return the line count of `text` plus a final newline, after `strip_controls`."""
    return strip_controls(text + "\n").count("\n")


def reveal_controls(text: str) -> str:
    """Show the characters that `strip_controls` acts on as escapes such as `\\x1b` and `\\u202e`."""
    return _revealable().sub(_escape_match, text)


def _escape_match(match: re.Match[str]) -> str:
    return match["flag"] or match[0].encode("unicode_escape").decode("ascii")


def find_ignoring_controls(text: str, find: Callable[[str], list[Span]]) -> list[Span]:
    """Run `find` on the visible text and on escape sequence payloads. Return offsets into `text`."""
    if not _has_invisible_characters(text):
        return find(text)
    pattern = _removable_ascii() if text.isascii() else _removable()
    invisible_spans = [match.span() for match in pattern.finditer(text) if not match.lastgroup]
    boundaries = [0, *(boundary for span in invisible_spans for boundary in span), len(text)]
    visible_spans = list(zip(boundaries[::2], boundaries[1::2], strict=True))
    # A sequence long enough to carry text, such as a hyperlink, is searched too, without its delimiters.
    payloads = [(start + 2, end - 1) for start, end in invisible_spans if end - start > 16]
    return _find_in_segments(text, visible_spans, "", find) + _find_in_segments(text, payloads, "\n", find)


def _find_in_segments(
    text: str, segments: list[Span], separator: str, find: Callable[[str], list[Span]]
) -> list[Span]:
    segments = [segment for segment in segments if segment[0] < segment[1]]
    offsets = [0]
    for start, end in segments:
        offsets.append(offsets[-1] + end - start + len(separator))
    spans = []
    for start, end in find(separator.join([text[start:end] for start, end in segments])):
        index = bisect_right(offsets, start) - 1
        while offsets[index] < end:
            segment_start, segment_end = segments[index]
            shift = segment_start - offsets[index]
            spans.append((max(segment_start, start + shift), min(segment_end, end + shift)))
            index += 1
    return [span for span in spans if span[0] < span[1]]
