"""What the names of a table and a column say about the column's values."""

import re

from offlocal.redaction import is_secret_name

# Columns of Supabase's and PostgreSQL's own tables that hold secrets under ordinary names.
_KNOWN_SECRET_COLUMNS = {
    "refresh_tokens": {"parent"},
    "users": {"email_change_token_new", "email_change_token_current"},
    "sessions": {"refresh_token_hmac_key"},
    "flow_state": {"auth_code", "code_challenge"},
    "pg_user_mappings": {"umoptions"},
    "pg_subscription": {"subconninfo"},
}
_CREDENTIAL_TABLE = re.compile(
    r"(?:^|_)(?:(?:api|access|secret|private|signing|encryption|license|service)_?keys?"
    r"|(?:api|access|auth|personal|refresh|reset|oauth|session|verification)_?tokens?"
    r"|secrets?|credentials?|passwords?|(?:recovery|backup|otp|mfa)_?codes?)$"
)
_CREDENTIAL_COLUMN = re.compile(r"key|value|code|hash|digest|hashed_?key|key_?(?:value|hash)")
_SETTINGS_TABLE = re.compile(
    r"setting|config|option|preference|propert|param|variable|meta|(?:^|_)(?:env|kv)"
)
_KEY_COLUMN = re.compile(r"(?:\w+_)?(?:key|name)|(?:setting|config)(?:key|name)|k|variable|property")
_VALUE_COLUMN = re.compile(r"(?:\w+_)?(?:value|val)|(?:setting|config)value|v|setting")


def is_secret_column(table: str, column: str) -> bool:
    """Whether `column` holds secrets. `table` is unqualified, and empty if it is unknown."""
    if is_secret_name(column):
        return True
    table, column = table.lower(), column.lower()
    if column in _KNOWN_SECRET_COLUMNS.get(table, ()):
        return True
    return is_credential_table(table) and _CREDENTIAL_COLUMN.fullmatch(column) is not None


def is_credential_table(table: str) -> bool:
    return _CREDENTIAL_TABLE.search(table.lower()) is not None


def is_settings_table(table: str) -> bool:
    return _SETTINGS_TABLE.search(table.lower()) is not None


def is_key_column(column: str) -> bool:
    """Whether `column` may be the key of a key/value table."""
    return _KEY_COLUMN.fullmatch(column.lower()) is not None


def is_value_column(column: str) -> bool:
    """Whether `column` may be the value of a key/value table."""
    return _VALUE_COLUMN.fullmatch(column.lower()) is not None


def is_secret_key(key: object) -> bool:
    """Whether `key`, a cell of a key column, names a secret, as `smtp.password` does."""
    return isinstance(key, str) and is_secret_name(key)
