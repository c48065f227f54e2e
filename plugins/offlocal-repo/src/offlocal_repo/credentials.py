"""Find the lines that certainly contain a credential.

Replies redact anything that may be one, even `password = "test123"`. Rejecting a patch takes more evidence.
"""

import re
from bisect import bisect_right
from itertools import accumulate

from offlocal.redaction import Redactor, find_secrets, is_secret_name

_CONTEXT_LENGTH = 100
_REMOTE_HOST = r"@(?!127\.|0\.0\.0\.0|host\.docker\.internal)[\w-]+\.[\w-]"
_STRONG_PASSWORD = r"(?=.*[A-Z])(?=.*[a-z])(?=.*\d).{8,}"


def find_credential_lines(lines: list[str], redactor: Redactor) -> set[int]:
    """Return the indexes of lines with a token, a private key, a random secret or a server credential."""
    text = "\n".join(lines)
    line_offsets = list(accumulate((len(line) + 1 for line in lines), initial=0))
    # The server's credentials are redacted whatever their format.
    line_pairs = zip(redactor.mask(text).split("\n"), Redactor().mask(text).split("\n"), strict=True)
    line_indexes = {
        index
        for index, (with_known_secrets, without_known_secrets) in enumerate(line_pairs)
        if with_known_secrets != without_known_secrets
    }
    has_private_key = "PRIVATE KEY" in text
    for start, end in find_secrets(text):
        first, last = (bisect_right(line_offsets, offset) - 1 for offset in (start, end - 1))
        value, before = text[start:end], text[max(0, start - _CONTEXT_LENGTH) : start]
        if (
            redactor.mask(value) != value  # Its format identifies it without context.
            or (_is_random(value) and (has_private_key or _ends_with_secret_name(before)))
            or _is_url_password(value, before, text[end : end + _CONTEXT_LENGTH])
        ):
            line_indexes.update(range(first, last + 1))
    return line_indexes


def _is_random(value: str) -> bool:
    """After the word "token" in prose, the redactor masks only a long, generated value."""
    return bool(find_secrets(f"the token {value}"))


def _ends_with_secret_name(before: str) -> bool:
    """Under a name such as `key` or `session`, a random value may also be a hash or an id."""
    return any(is_secret_name(word) for word in re.findall(r"[\w-]+", before)[-3:])


def _is_url_password(value: str, before: str, after: str) -> bool:
    in_url = "://" in before and before.endswith(":") and re.match(_REMOTE_HOST, after)
    return bool(in_url and (_is_random(value) or re.match(_STRONG_PASSWORD, value)))
