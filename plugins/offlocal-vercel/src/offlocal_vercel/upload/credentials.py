"""Decides whether a file's content stops an upload.

Replies mask anything that may be a secret, including `password = "test123"`. Stopping an upload
needs stronger evidence.
"""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass
from enum import IntEnum

from offlocal.redaction import Redactor, classify_value, find_secrets

# A seed script or a timing defense has one or two password hashes. More suggest a database dump.
MAX_PASSWORD_HASHES = 3
_MAX_VALUE_LENGTH = 256

_PASSWORD_HASH = re.compile(r"\$(?:2[abxy]?|argon2\w*|scrypt|pbkdf2[\w-]*)\$|pbkdf2[_:]|scrypt:")
_SAMPLE_WORDS = frozenset(
    """
    change changeme changethis demo dev dummy e2e example fake here invalid local mock placeholder random
    replace sample some test testing wrong your
    """.split()  # noqa: SIM905
)
_GENERIC_WORDS = frozenset(
    "admin api auth jwt key my mysql pass password postgres root secret secure super token user".split()  # noqa: SIM905
)
_GENERIC_VALUE = re.compile(
    rf"(?:(?:{'|'.join(sorted(_SAMPLE_WORDS | _GENERIC_WORDS))})[_@-]?){{0,4}}(?:0?123\d{{0,7}})?"
)
# A counting sequence after an optional prefix: `whsec_1234567890abcdef`.
_SEQUENCE_VALUE = re.compile(r"(?:[a-z]{1,10}[_-]){0,3}(?:0?123456(?:7890?)?+|abcdef(?:gh[i-z]*+)?+)++")
_TEST_PATH = re.compile(
    r"(?:^|/)(?:tests?|e2e|cypress|playwright|__tests__|__mocks__|\.maestro)/|[._](?:test|spec|cy|stories)\.\w+$"
    r"|(?:^|/)(?:test_[^/]*|conftest)\.py$"
)
_LOCAL_HOST = re.compile(
    r"@(?:localhost|127\.0\.0\.1|host\.docker\.internal|db|postgres|mysql|redis)(?![\w.-])"
)


class Severity(IntEnum):
    SAMPLE = 0
    """A test or placeholder value. The file is uploaded and named in a note."""
    POSSIBLE = 1
    """The upload needs approval."""
    CERTAIN = 2
    """The upload is refused."""


@dataclass(frozen=True)
class Finding:
    path: str
    line_number: int
    severity: Severity

    def __str__(self) -> str:
        # With `path:line`, the redactor would mask the line number of a file such as `reset-password`.
        return f"{self.path} (line {self.line_number})"


def scan_file(path: str, content: bytes, redactor: Redactor) -> Finding | None:
    """Return the most severe finding in `content`. `path` is relative to the upload root."""
    is_utf16 = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    if b"\0" in content[:8192] and not is_utf16:
        return None
    text = content.decode("utf-16" if is_utf16 else "utf-8", errors="replace")
    masked_text = redactor.mask(text)
    if masked_text == text:
        return None
    # Lines that only `redactor` masks contain one of offlocal's own credentials.
    line_pairs = zip(masked_text.split("\n"), Redactor().mask(text).split("\n"), strict=True)
    for line_number, (line, generic_line) in enumerate(line_pairs, start=1):
        if line != generic_line:
            return Finding(path, line_number, Severity.CERTAIN)
    spans = find_secrets(text)
    password_hashes = {text[start:end] for start, end in spans if _PASSWORD_HASH.match(text, start)}
    is_dump = len(password_hashes) > MAX_PASSWORD_HASHES and not _TEST_PATH.search(path)
    has_private_key = "PRIVATE KEY-----" in text or "PRIVATE KEY BLOCK-----" in text
    severities = {}
    for start, end in spans:
        value = text[start:end]
        if value in password_hashes:
            severities[start] = Severity.POSSIBLE if is_dump else Severity.SAMPLE
        elif redactor.mask(value) != Redactor().mask(value) or (has_private_key and _is_random(value)):
            severities[start] = Severity.CERTAIN
        else:
            severities[start] = _rate_value(path, value, is_local_url=bool(_LOCAL_HOST.match(text, end)))
    offset = max(severities, key=severities.__getitem__)
    return Finding(path, text.count("\n", 0, offset) + 1, severities[offset])


def _rate_value(path: str, value: str, *, is_local_url: bool) -> Severity:
    if _SEQUENCE_VALUE.fullmatch(value[:_MAX_VALUE_LENGTH]):
        return Severity.SAMPLE
    if find_secrets(value):  # It has a known token format, which needs no context.
        if re.split(r"[_-]", value)[-1] in _SAMPLE_WORDS:  # `sk_test_placeholder`
            return Severity.SAMPLE
        # A JWT without a role is often a fixture or an expired session, so a person decides.
        is_plain_jwt = value.startswith("eyJ") and classify_value("", value).kind in ("JWT", None)
        return Severity.POSSIBLE if is_plain_jwt else Severity.CERTAIN
    if _is_random(value):
        return Severity.POSSIBLE
    lowercase_value = value[:_MAX_VALUE_LENGTH].lower()
    is_sample = (
        is_local_url
        or _TEST_PATH.search(path)
        or _GENERIC_VALUE.fullmatch(lowercase_value)
        or not _SAMPLE_WORDS.isdisjoint(re.split(r"[_ -]", lowercase_value))
    )
    return Severity.SAMPLE if is_sample else Severity.POSSIBLE


def _is_random(value: str) -> bool:
    """After the word "token" in prose, the redactor masks only a long generated value."""
    return bool(find_secrets(f"the token {value[:_MAX_VALUE_LENGTH]}"))
