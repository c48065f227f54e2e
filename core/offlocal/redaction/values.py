"""Predicates on a value alone: whether it is generated, a placeholder, metadata or a message."""

import re
from itertools import pairwise

from .patterns import compile_lazily

SAMPLE_LENGTH = 96
"""Heuristics read at most this many characters of a value, so each check takes constant time."""

# Words that appear instead of a secret in logs, schemas and code.
_PLACEHOLDER_WORDS = frozenset(
    """
    null none nil undefined true false yes no on off ok n/a na nan empty blank unset set missing present
    absent required optional invalid valid expired revoked unknown hidden masked redacted filtered removed
    omitted sensitive enabled disabled configured provided found loaded failed error success accepted denied
    rejected incorrect wrong mismatch malformed changed updated created deleted rotated refreshed reset ready
    pending skipped passed ok. default auto inherit include omit same-origin read write always never not
    str string bytes int integer number bool boolean any object dict list text varchar char uuid void
    bearer basic digest oauth oauth2 jwt token encrypted plain placeholder example changeme change-me
    change_me todo tbd await new function async lambda return yield yield* typeof self this not_set not-set
    unauthorized forbidden active inactive verified cached exists timeout unavailable unchanged latest
    -----begin
    """.split()  # noqa: SIM905
)
_MESSAGE_WORDS = frozenset(
    """
    is are was be not no must should cannot can't the your a an to of for too at in or has does do and this
    please enter required invalid missing expired incorrect wrong failed password token secret key found
    """.split()  # noqa: SIM905
)

_placeholder = compile_lazily(
    r"""
      \\?\$\{.* | \$\(.* | \$(?-i:[A-Z_][A-Z0-9_]*|[a-z_]+(?:[A-Z][a-z]+)*)(?:(?:[.\[(/:]|->).*)? | \$\d{1,2}
    | \{\{.* | \{%.* | \#\{.* | <%.* | \{[\w.\[\]'"()!:]*\}? | <[\w .:/'<>-]* | %[sdrvq] | %\(\w+\)s | %\w+%
    | \[(?:redacted|filtered|hidden|masked|secret|sensitive|removed|object|your|password|\*+)[\w -]*\]?
    | \((?:sensitive|hidden|empty|none|null|not|unset|redacted|known|optional|required|default)[\w ]*\)?
    | (?:[a-z]{1,10}[_-]){0,4}(?:x{3,}[x_.-]*|\.{3}|\u2026) | [\w-]{0,16}[*\u2022\u25cf]{3,}[\w*]{0,6}
    | (?:[a-z]{1,10}[_-]){0,3}(?:your|insert|replace|enter|paste)[_\ -](?:[a-z_\ -]|\d\d[_\ -])+
    | [a-z_-]+[_-]here
    | (?:op|vault|secretsmanager|ssm)://.* | arn:aws.* | env\(\w*\)? | projects/[\w-]+/secrets/.*
    | (?:[a-z]{1,10}[_-]){1,3}<[\w -]*>? | [A-Z_]+=\$[{(].*
    | <\?(?:=|php)\ .* | ["']?\ \.\ \$\w.*
    | pk_(?:live|test)_\w+ | phc_\w+ | sb_publishable_[\w-]+ | [\W_]{0,3}
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_segment = compile_lazily(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_long_hex = compile_lazily(r"[0-9a-f]{24,}")
_word = compile_lazily(r"[A-Za-z0-9]+")
# Each letter, then the letters that commonly follow it in the names of Python programs.
_BIGRAM_TABLE = """
    a:bcdgiklmnprstuvy b:aeilorsu c:acehiklorstu d:abdefilorsu e:abcdefgilmnopqrstvwxy f:aefilorstu
    g:aehilnorsu h:aeiort i:abcdefglmnoprstvxz j:eos k:eis l:acdeilopstuy m:abeimopsu n:acdefgiklnoprstuv
    o:abcdfgiklmnoprstuvw p:adehiloprstuy q:lu r:acdegiklmnoprstuvy s:acefhilopqstuy t:acdefhilmoprstuy
    u:abceilmnprst v:aei w:aeior x:ept y:pst z:e
"""
_COMMON_BIGRAMS = frozenset(
    (entry[0], second_letter) for entry in _BIGRAM_TABLE.split() for second_letter in entry[2:]
)
_variable_name = compile_lazily(r"[A-Z]{2,}[0-9]{0,2}(?:_+[A-Z0-9]{1,16})+")
_location = compile_lazily(
    r"(?:~|\.{1,2})?(?:/[\w.@-]+)+/?|[A-Za-z]:\\.*|https?://[^@]*|[\w./-]+\.(?:pem|key|json|txt)"
)
_pattern_syntax = compile_lazily(r"\(\?:|\[\^?(?:0-9|a-z|A-Z)|^\.[*+]\??(?:$|[$)/])|^/\^?\[\d-\d\]")
_dependency_range = compile_lazily(r"(?:npm|workspace|catalog):(?:[*^~]?|[\^~<>=]*\d+\.[\w. |^<>=-]+)")
_development_default = compile_lazily(
    r"(?i)(?:(?:dev(?:elopment)?|local|test(?:ing)?|example|dummy|change|me|this|my|db|pass(?:word)?|secret"
    r"|token|key|postgres|mysql|redis|root|admin)[_-]?+)++"
)
_timestamp = compile_lazily(r"\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?")


def is_generated(value: str) -> bool:
    """Return whether the value looks like random output rather than words and numbers."""
    segments = _segment().findall(value, 0, SAMPLE_LENGTH)
    character_count = sum(map(len, segments))
    if character_count < 8:
        return False
    if _long_hex().fullmatch(value, 0, SAMPLE_LENGTH) or (
        character_count >= 16 and all(map(str.isdigit, segments))
    ):
        return True
    # Random text changes case, mixes in digits and pairs letters as words do not.
    transition_count = len(segments) - len(_word().findall(value, 0, SAMPLE_LENGTH))
    bigrams = [pair for segment in segments if segment.isalpha() for pair in pairwise(segment.lower())]
    common_pair_count = sum(map(_COMMON_BIGRAMS.__contains__, bigrams))
    return 2 * (transition_count + len(bigrams) - common_pair_count) > common_pair_count + 2


def is_placeholder(value: str) -> bool:
    """Return whether the value replaces a secret: `${TOKEN}`, `<key>`, `****`, `null`."""
    return value.lower() in _PLACEHOLDER_WORDS or _placeholder().fullmatch(value) is not None


def is_development_default(value: str) -> bool:
    """Return whether the value consists only of words such as `dev`, `local` and `password`."""
    return _development_default().fullmatch(value, 0, SAMPLE_LENGTH) is not None


def is_variable_name(value: str) -> bool:
    return _variable_name().fullmatch(value, 0, SAMPLE_LENGTH) is not None and not is_generated(value)


def is_metadata(value: str) -> bool:
    """Return whether the value is a variable name, a path, a URL, a timestamp or a regex."""
    if is_variable_name(value) or _timestamp().fullmatch(value) or _pattern_syntax().search(value):
        return True
    if _dependency_range().fullmatch(value):
        return True
    return _location().fullmatch(value) is not None and not is_generated(value)


def is_message(value: str) -> bool:
    """Return whether the value is a sentence about a secret, such as "must be at least 8 characters"."""
    words = value.lower().split()
    return len(words) > 1 and not _MESSAGE_WORDS.isdisjoint(words)


def is_credential_like(value: str) -> bool:
    """Return whether the value is one long generated word, which is masked even on weak evidence."""
    return (
        len(value) >= 16
        and not any(delimiter in value for delimiter in (" ", "://", "("))
        and is_generated(value)
        and not is_placeholder(value[:SAMPLE_LENGTH])
        and not is_metadata(value[:SAMPLE_LENGTH])
    )
