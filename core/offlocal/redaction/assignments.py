"""Finds values assigned to secret names in config files, logs, URLs, code and prose."""

import re
from collections.abc import Iterable, Iterator

from .heuristics import AssignmentContext, Syntax, is_quoted_value_secret, is_unquoted_value_secret
from .names import MAX_NAME_LENGTH, NameKind, classify_name
from .patterns import build_translation_table, compile_lazily, translate_ascii
from .spans import MASK, Span
from .translations import is_catalog_entry
from .values import SAMPLE_LENGTH, is_development_default, is_metadata, is_placeholder

_NAME_CHARACTERS = build_translation_table(lambda c: c.lower() if c.isalnum() or c in "_-" else " ")

_QUOTE = r"""(?:\\{0,7}["'`]|&quot;)"""
_SCHEME = (
    r"(?:(?i:bearer|basic|token|bot|apikey|api-key|key|negotiate|ntlm|ssws|dpop|oauth|splunk|flyv1"
    r"|aws4-hmac-sha256)[ ]++)?+"
)
_WRAPPER = r"(?:Secret(?:Str|String|Bytes)?|PASSWORD|Some|Buffer\.from|\[\]byte|aws\.String|String::from)"
_OTHER_FIELDS = rf"(?:\s{{0,40}}+{_QUOTE}\w{{1,32}}+{_QUOTE}:[^,{{}}\n]{{1,80}}+,\s{{0,40}}+){{0,4}}?"
# From the end of a name to the start of its value. The group that matched names the syntax.
_separator = compile_lazily(
    rf"""
    (?: {_QUOTE}?+ (?:</\w{{1,16}}>)?+ [,;]?+ \s{{1,40}}+ {_QUOTE}?
        <?[Vv]alue {_QUOTE}? [ ]?[:=>][ ]? (?P<pair>)
      | {_QUOTE}? , {_OTHER_FIELDS} {_QUOTE}? [Vv]alue {_QUOTE}? [ ]?[:=][ ]? (?P<inline_pair>)
      | : [ ] [\w&\[\]| .]{{1,32}}? [ ]=[ ] (?=[bru]?["'`]) (?P<typed>)
      | : [ ]* [|>][+-]? [ ]* \r?\n [ \t]++ (?!-----) (?P<block>)
      | {_QUOTE}?+ [\])]?+ [ ] (?:\|\||\?\?|or) [ ] (?={_QUOTE}) (?P<fallback>)
      | {_QUOTE}?+ [ ]?+ [:=] [ ]?+ (?:\[|\r?\n) \s{{0,40}}+ (?={_QUOTE}) (?P<list>)
      | (?:{_QUOTE}|%22)?+ (?:\]|%5D|\*\*)?+
        (?: (?:=(?![=>~\s])|%3[DA](?:%22)?) (?P<unspaced>)
          | [ \t]{{0,40}}+ (?:=>|:=|\?=|=(?![=~])|->[ ]) [ \t]{{0,40}}+ (?P<spaced>)
          | [ \t]{{0,40}}+ [:\uff1a](?![:/]) (?:\*\*[ ])?+ [ \t]{{0,40}}+ (?P<colon>) )
      | {_QUOTE} , [ ]? (?=b?{_QUOTE}) (?P<comma>)
      | \( (?={_QUOTE}) (?P<call>)
      | (?:[ ][\w:]{{1,24}}="[^"<>\n]{{0,80}}"){{0,3}} "? > (?:<!\[CDATA\[)? (?P<element>)
      | (?:[ ](?:for|of)(?:[ ][\w@.'"-]{{1,64}}+){{1,3}}?)?
        (?: [ ] (?: is[ ]now | is | was | to | provided | received | used | generated | created | found
                  | (?:(?:is|was|has[ ]been)[ ])? (?:set|changed|reset)[ ]to ) :? | : ) [ ] (?P<prose>)
      | [ \t]{{1,64}}+ (?:[|\u2502][ \t]{{1,64}}+)? (?P<space>)
    )
    (?!\[REDACTED\])
    (?: (?:[bruEN@]|{_WRAPPER}\()? (?P<quote>{_QUOTE}) | (?P<bare>){_SCHEME}(?=\S) )
    """,
    re.VERBOSE,
)
_next_item = compile_lazily(rf"{_QUOTE},\s{{0,40}}+(?P<quote>{_QUOTE})")

_plain_words = compile_lazily(r"(?:[A-Za-z][a-z]{0,14}[ .!]{1,3}){0,8}(?:[A-Za-z][a-z]{1,14})?")
_version = compile_lazily(r"v?\d{1,4}\.\d{1,4}\b")
_url_or_arn_prefix = compile_lazily(r":(?://|\d{12}:)\Z")
# Prefilters for `is_ambiguous_value_secret`: one for any ambiguous name, one for the word `key`.
_min_ambiguous_value = compile_lazily(r"""["'`\\]*+(?:[\w-]++ ++)?(?:\S{16}|\d{4})""")
_min_key_value = compile_lazily(r"""["'`\\]*+(?:[\w-]++ ++)?[^\s:.]{16}""")
_scheme = compile_lazily(_SCHEME)
# An unquoted value ends at a space or quote, or at punctuation that begins the next field.
_UNQUOTED_CHARACTER = (
    r"""(?:[^\s"'`\\&;,<%\]]|[&;,](?![\s"'\\]|$|[\w.\[\]%; -]{1,40}+[=:])"""
    r"""|%(?!26|22)|<(?!/)|\\(?![nrt"'\\])|\](?!\(http))"""
)
_unquoted_prefix = compile_lazily(rf"{_UNQUOTED_CHARACTER}{{1,{SAMPLE_LENGTH}}}+")
_unquoted_remainder = compile_lazily(rf"{_UNQUOTED_CHARACTER}*+")
_element_text = compile_lazily(r"((?:[^<\r\n\]]|\](?!\]>))++)(?:\]\]>)?</")
_block_line = compile_lazily(r"(?:\r?\n[ \t]++[^\s:]++(?=\r?\n|$))*+")
_quoted_bodies = {
    quote: compile_lazily(rf"(?:[^{quote}\\\r\n]|\\.{doubled_quote})*+")
    for quote, doubled_quote in (('"', ""), ("'", r"|''(?=\w)"), ("`", ""))
}
_escaped_quoted_body = compile_lazily(
    r"""(?:[^"'\\\r\n&]|&(?!quot;)|\\{3}"(?![,}\]:])|\\++(?!["'])|'(?<!\\')(?=\w))*+"""
)
# `${NAME:?message}` and `${NAME:+alternative}` have no default.
_expansion_default = compile_lazily(r""":[-=]?+(?![?+])["']?+([^}"'\r\n]{1,4096}+)""")
_region_code = compile_lazily(r"PW|[A-Z]{2}-[A-Z0-9]{1,3}")
_next_region_code = compile_lazily(r"""["']?,?\s{0,40}+["']?([A-Z]{2}(?:-[A-Z0-9]{1,3})?)["']?:""")
_OPENING_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}


def find_assignments(text: str, stems: Iterable[str]) -> Iterator[Span]:
    """Yield the spans of secret values. `stems` is the subset of `NAME_STEMS` that occurs in `text`."""
    match_separator = _separator().match
    match_ambiguous_value, match_key_value = _min_ambiguous_value().match, _min_key_value().match
    masked_until = 0
    for start, end, kind in _find_secret_names(text, stems):
        if end > masked_until and (match := match_separator(text, end)):
            if kind is NameKind.AMBIGUOUS:  # Usually followed by prose, which the prefilter rejects.
                match_candidate = (
                    match_key_value if text[start - 1 : end] == " key" else match_ambiguous_value
                )
                if not match_candidate(text, match.end()):
                    continue
            group_name = next(name for name, group in match.groupdict().items() if group is not None)
            syntax = Syntax(group_name.removeprefix("inline_"))
            preceding_text = text[max(0, start - 40) : start]
            for span in _find_value_spans(
                text, match, AssignmentContext(text[start:end], kind, syntax, preceding_text)
            ):
                masked_until = span[1]
                yield span


def _find_value_spans(text: str, separator: re.Match[str], context: AssignmentContext) -> Iterator[Span]:
    preceding_text = context.preceding_text
    # A URL's user (`context_rules` finds the password), an ARN segment, or an image tag: `acme/auth:1.4`.
    if separator[0] == ":" and (
        _url_or_arn_prefix().search(preceding_text) or _version().match(text, separator.end())
    ):
        return
    if preceding_text.endswith("${") and text.startswith(":", separator.start()):
        yield from _find_expansion_default(text, separator.start())
        return
    # The name is the value of one JSON field, and the next field's key follows.
    if context.syntax is Syntax.COMMA and preceding_text.endswith(('":"', '": "')):
        return
    span = (
        _find_quoted_value(text, separator, context)
        if separator["quote"]
        else _find_unquoted_value(text, separator.end(), context)
    )
    if span and _is_region_entry(text, context.name, span):
        return
    while span:
        yield span
        item = _next_item().match(text, span[1]) if context.syntax is Syntax.LIST else None
        span = _find_quoted_value(text, item, context) if item else None


def _is_region_entry(text: str, name: str, span: Span) -> bool:
    """Match an entry in a table of ISO 3166 codes, where `PW` is Palau and the next key is also a code."""
    next_key = _region_code().fullmatch(name) and _next_region_code().match(text, span[1])
    if not next_key:
        return False
    # A table sorted by translated names can continue with any code.
    is_translated = text.startswith("\\u", span[0]) or not text[span[0]].isascii()
    return is_translated or "-" in next_key[1] or next_key[1] in ("PA", "PS", "PY")


def _find_expansion_default(text: str, colon_index: int) -> Iterator[Span]:
    """Find the default in `${NAME:-default}` or `${NAME:default}`, which ends at the closing brace."""
    if match := _expansion_default().match(text, colon_index):
        default = match[1][:SAMPLE_LENGTH]
        if not (is_placeholder(default) or is_metadata(default) or is_development_default(default)):
            yield match.span(1)


def _find_secret_names(text: str, stems: Iterable[str]) -> list[tuple[int, int, NameKind]]:
    normalized_text = translate_ascii(text, _NAME_CHARACTERS) + " "
    find, rfind = normalized_text.find, normalized_text.rfind
    names = []
    for stem in stems:
        position = find(stem)
        while position >= 0:
            start, end = rfind(" ", 0, position) + 1, find(" ", position)
            if end - start > MAX_NAME_LENGTH:
                start = end - MAX_NAME_LENGTH
            previous_character = text[start - 1 : start]
            if previous_character == "\\" and text[start] in "ntr" and start < position:
                start += 1
            elif previous_character == "%" and start + 2 <= position:
                start += 2
            kind = classify_name(text[start:end])
            if kind is NameKind.AMBIGUOUS and previous_character in (" ", "."):
                kind = _classify_with_previous_word(text, normalized_text, start, end)
            if kind:
                names.append((start, end, kind))
            position = find(stem, end)
    return sorted(dict.fromkeys(names))


def _classify_with_previous_word(text: str, normalized_text: str, start: int, end: int) -> NameKind:
    """Classify an ambiguous name with its qualifier: `API key`, `cache key`, `stripe.api.key`."""
    window_start = start - 32 if start > 32 else 0
    return classify_name(
        text[normalized_text.rfind(" ", window_start, start - 1) + 1 or window_start : end].lower()
    )


def _find_quoted_value(text: str, separator: re.Match[str], context: AssignmentContext) -> Span | None:
    quote = separator["quote"]
    start = _find_match_end(_scheme(), text, separator.end())
    if text.startswith(quote * 2, start):  # Triple quotes.
        start += 2 * len(quote)
    body = _quoted_bodies.get(quote, _escaped_quoted_body)()
    sample = text[start : _find_match_end(body, text, start, start + SAMPLE_LENGTH)]
    if context.syntax is Syntax.COLON and text.startswith(f"{quote} | {quote}", start + len(sample)):
        return None  # A union of literal types.
    # In `"revoke_token": "Token widerrufen"`, the first word is not an authentication scheme.
    if (
        text.startswith("Token ", separator.end())
        and "token" in context.name.lower()
        and _plain_words().fullmatch(sample)
    ):
        return None
    if sample.startswith(MASK) or not is_quoted_value_secret(sample, context, quote):
        return None
    is_entry = context.syntax is Syntax.COLON and not context.name.isupper()
    if is_entry and is_catalog_entry(text, start, start + len(sample)):
        return None
    return start, _find_match_end(body, text, start)


def _find_unquoted_value(text: str, start: int, context: AssignmentContext) -> Span | None:
    if context.syntax is Syntax.ELEMENT:
        element = _element_text().match(text, start, start + 4096)
        return (
            element.span(1)
            if element and is_quoted_value_secret(element[1][:SAMPLE_LENGTH], context, "<")
            else None
        )
    end = _find_match_end(_unquoted_prefix(), text, start)
    sample = _trim_punctuation(text[start:end])
    value_end = start + len(sample)
    if (
        not sample
        or sample.startswith(MASK)
        or not is_unquoted_value_secret(sample, context, text[value_end : value_end + 24])
    ):
        return None
    if end - start >= SAMPLE_LENGTH:
        value_end = start + len(
            _trim_punctuation(text[start : _find_match_end(_unquoted_remainder(), text, end)])
        )
    return start, _find_match_end(
        _block_line(), text, value_end
    ) if context.syntax is Syntax.BLOCK else value_end


def _trim_punctuation(value: str) -> str:
    """Strip a trailing period, and closing brackets that were opened before `value`."""
    trimmed = value.rstrip(")]}>.:")
    for character in value[len(trimmed) : len(trimmed) + 3]:
        if value.endswith("...") or (
            character in _OPENING_BRACKETS and _OPENING_BRACKETS[character] in trimmed
        ):
            trimmed += character
        else:
            break
    return trimmed


def _find_match_end(pattern: re.Pattern[str], text: str, start: int, limit: int | None = None) -> int:
    match = pattern.match(text, start, limit or len(text))
    return match.end() if match else start
