"""Remove from PostgreSQL's error text the parts that redaction by name or by value would miss."""

import re

from offlocal.redaction import MASK, is_secret_name

# Each field of an error runs up to the next field's label.
_FIELD_END = r"(?=\n(?:DETAIL|HINT|QUERY|CONTEXT|LINE \d+):|\Z)"
_REPLACEMENTS = (
    # A row without its column names.
    (rf"(Failing row contains )\(.*?{_FIELD_END}", rf"\1{MASK}"),
    # An excerpt of the SQL may cut a secret literal short, so that it no longer matches.
    (r"\n(LINE \d+): [^\n]*['$][^\n]*(?:\n *\^)?", r"\n\1"),
    # These repeat the caller's statement, as it is run by the block that counts its rows.
    (rf"\nQUERY: .*?{_FIELD_END}", ""),
    (r'SQL statement "\n.*?\n"\n', ""),
    (r"\n(?:CONTEXT: +)?PL/pgSQL function inline_code_block line 1 at (?:EXECUTE|PERFORM)", ""),
)


def sanitize_sql_error(message: str) -> str:
    for pattern, replacement in _REPLACEMENTS:
        message = re.sub(pattern, replacement, message, flags=re.DOTALL)
    return re.sub(r"(Key \(([^\n=]*)\)=)\([^\n]*\)", _mask_secret_key, message)


def _mask_secret_key(match: re.Match[str]) -> str:
    """A constraint violation quotes the key: `Key (token)=(...) already exists`."""
    return f"{match[1]}({MASK})" if any(map(is_secret_name, match[2].split(","))) else match[0]
