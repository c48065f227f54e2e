"""Known secret values, and the encoded variants in which a provider may return them."""

from binascii import b2a_base64
from collections.abc import Iterator
lazy import html
lazy import json
lazy from urllib.parse import quote, quote_plus

from .controls import strip_controls
from .patterns import compile_lazily
from .spans import Span

MIN_SUBSTRING_LENGTH = 8
"""A value shorter than this is masked only as a whole word."""

_needs_no_escape = compile_lazily(r"[\w.-]+")
_percent_escape = compile_lazily(r"%[0-9A-F]{2}")
_word_rest = compile_lazily(r"\w*")
# The `1` in `10.0.0.1` is not a whole word. An escape such as `\n` or `%3D` is a word boundary.
_word_start = compile_lazily(r"(?<!\w)(?!(?<=\d[.:-])\d)|(?!\w)|(?<=\\[nrt])|(?<=%[0-9A-F]{2})")
_word_end = compile_lazily(r"(?!\w)(?!(?<=\d)[.:-]\d)|(?<!\w)")


class KnownValues:
    def __init__(self) -> None:
        self._pending: list[str] = []
        self._variants: dict[str, bool] = {}  # Maps each variant to whether it matches only as a whole word.

    def add(self, secret: str) -> None:
        if secret.strip():
            self._pending.append(secret)

    def get_variants(self) -> dict[str, bool]:
        if pending := self._pending[:]:
            # Copy on write, because another thread may be reading the dictionary.
            variants = dict(self._variants)
            for secret in pending:
                for variant, whole_word in _build_variants(secret):
                    variants[variant] = whole_word and variants.get(variant, True)
            variants.pop("", None)
            self._variants = variants
            self._pending = [secret for secret in self._pending if secret not in pending]
        return self._variants

    def find(self, text: str) -> list[Span]:
        spans: list[Span] = []
        for variant, whole_word in (self.get_variants() if self._pending else self._variants).items():
            if variant in text:
                spans += _find_occurrences(text, variant, whole_word=whole_word)
        return spans


def _find_occurrences(text: str, variant: str, *, whole_word: bool) -> Iterator[Span]:
    starts_word, ends_word, word_rest = _word_start().match, _word_end().match, _word_rest().match
    start = text.find(variant)
    while start >= 0:
        end = start + len(variant)
        if not whole_word or (starts_word(text, start) and ends_word(text, end)):
            yield start, end
        else:
            remainder = word_rest(text, start + 1)
            end = remainder.end() if remainder and text[start - 1 : start] not in ("\\", "%") else start + 1
        start = text.find(variant, end)


def _build_variants(secret: str) -> Iterator[tuple[str, bool]]:
    visible_text = strip_controls(secret).strip()
    for value in {secret, secret.strip(), visible_text}:
        is_short = len(value.strip()) < MIN_SUBSTRING_LENGTH
        if value == value.strip():
            yield from ((variant, is_short) for variant in _build_escaped_variants(value))
        yield from ((variant, is_short) for variant in _build_base64_variants(value, is_short=is_short))
    if "\n" in visible_text:
        for line in map(str.strip, visible_text.split("\n")):
            if sum(map(str.isalnum, line)) >= 3:  # Skip lines of punctuation, such as `{`.
                yield from (
                    (variant, len(line) < MIN_SUBSTRING_LENGTH) for variant in _build_escaped_variants(line)
                )


def _build_escaped_variants(value: str) -> set[str]:
    if _needs_no_escape().fullmatch(value):
        return {value}
    json_variants = {json.dumps(value, ensure_ascii=ascii_only)[1:-1] for ascii_only in (True, False)}
    json_variants |= {json.dumps(variant)[1:-1] for variant in json_variants} | {
        variant.replace("/", "\\/") for variant in json_variants
    }
    json_variants |= {
        variant.replace("&", r"\u0026").replace("<", r"\u003c").replace(">", r"\u003e")
        for variant in json_variants
    }
    utf8_bytes = _encode_utf8(value)
    url_variants = {quote(utf8_bytes, safe) for safe in ("", "/", "!*'()", "!*'();/?:@&=+$,#")} | {
        quote_plus(utf8_bytes)
    }
    url_variants |= {
        _percent_escape().sub(lambda match: match[0].lower(), variant) for variant in url_variants
    }
    return {
        value,
        repr(value)[1:-1],
        value.replace("'", "''"),
        html.escape(value),
        *json_variants,
        *url_variants,
    }


def _build_base64_variants(value: str, *, is_short: bool) -> set[str]:
    utf8_bytes = _encode_utf8(value)
    if len(utf8_bytes) < 4:
        return set()
    padded = b2a_base64(utf8_bytes, newline=False).decode("ascii")
    variants = {padded, padded.rstrip("=")}
    if not is_short:
        # Inside a longer message (`user:secret`) the value starts at any of three offsets.
        for offset in range(3):
            encoded = b2a_base64(bytes(offset) + utf8_bytes).decode("ascii")
            variants.add(encoded[(0, 2, 3)[offset] : (offset + len(utf8_bytes)) * 4 // 3])
    return variants | {variant.replace("+", "-").replace("/", "_") for variant in variants}


def _encode_utf8(value: str) -> bytes:
    return value.encode("utf-8", "surrogatepass")
