"""Classifies a variable value for display. A value that is not recognisably public is secret."""

from dataclasses import dataclass
from typing import Literal

from .names import NameKind, classify_name, split_words
from .patterns import compile_lazily
from .public_keys import decode_claims, is_public_key
from .scanner import find_secrets
from .values import is_generated

MAX_PUBLIC_LENGTH = 512


@dataclass(frozen=True)
class ValueClassification:
    """What may be shown about a value."""

    is_secret: bool
    kind: str | None = None
    """A description such as "Stripe test secret key", or None if the format is unknown."""
    mode: Literal["test", "live"] | None = None
    """The mode that the value's prefix declares."""
    public_part: str | None = None
    """A part that is safe to show: a URL's `user@host:port`, or a JWT's project ref."""


# Each entry is a pattern for the start of a secret, and the kind of that secret.
_SECRET_FORMATS = (
    (r"sk_(?:live|test)_", "{issuer}{mode} secret key"),
    (r"rk_(?:live|test)_", "{issuer}{mode} restricted key"),
    (r"whsec_", "webhook signing secret"),
    (r"sb_secret_", "Supabase secret key"),
    (r"sbp_", "Supabase access token"),
    (r"gh[pousr]_|github_pat_", "GitHub token"),
    (r"glpat-", "GitLab token"),
    (r"vc[piark]_|vercel_blob_rw_", "Vercel token"),
    (r"sk-ant-", "Anthropic API key"),
    (r"sk-(?:proj|svcacct|admin)-", "OpenAI API key"),
    (r"xox[a-z]-|xapp-", "Slack token"),
    (r"A[KS]IA[A-Z0-9]{16}", "AWS access key id"),
    (r"AIza", "Google API key"),
    (r"GOCSPX-", "Google OAuth client secret"),
    (r"SG\.", "SendGrid API key"),
    (r"re_\w{8,9}_", "Resend API key"),
    (r"npm_", "npm token"),
    (r"(?s).{0,512}?-----BEGIN [A-Z ]{0,20}PRIVATE KEY", "private key"),
)
_secret_formats = [(compile_lazily(pattern), kind) for pattern, kind in _SECRET_FORMATS]
_URL_KINDS = {
    **dict.fromkeys(["postgres", "postgresql"], "PostgreSQL URL"),
    **dict.fromkeys(["redis", "rediss"], "Redis URL"),
    "mysql": "MySQL URL",
    "mongodb": "MongoDB URL",
}

_secret_word = compile_lazily(r"(?i)secret|passw|passphrase|token|credential|private")
_key_mode = compile_lazily(r"[srp]k_(live|test)_")
_publishable_key = compile_lazily(r"pk_(?:live|test)_[A-Za-z0-9]+=*|sb_publishable_[\w-]+|phc_[A-Za-z0-9]+")
_resource_id = compile_lazily(r"(?:price|prod|plan|acct|cus|sub|bpc|txr|shr|prj|team|dpl)_[A-Za-z0-9]{8,32}")
_boolean = compile_lazily(r"(?i)true|false|yes|no|on|off|0|1")
_email_address = compile_lazily(r"([\w.+-]{1,64})@[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}")
_plain_word = compile_lazily(
    r"[A-Z]?[a-z]{1,15}|[A-Z]{1,15}|(?:[A-Z][a-z]{2,12}){2,3}|[a-z]?\d{1,2}|\d{1,5}(?:ms|[smhd])?"
)
_word_separator = compile_lazily(r"[ ,./:_=&?#<>-]+")
_url = compile_lazily(
    r"(?s)(?:jdbc:)?(?P<scheme>[a-z][a-z0-9+]{1,24})://(?:(?P<userinfo>.*)@)?(?P<location>[^@]*)"
)
_host = compile_lazily(r"(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?=[/?#]|\Z)")
_query_name = compile_lazily(r"[?&#;]([^=&#;]*)=")
_user_and_password = compile_lazily(r"[:=](?!\d{1,5}\Z)")  # Also `Pwd=x`, but not `localhost:3000`.
_project_ref = compile_lazily(r"[a-z0-9]{20}")


def classify_value(name: str, value: str) -> ValueClassification:
    """Classify the `value` of the variable `name`. No field of the result contains a secret."""
    value = value.strip()
    name_says_secret = _secret_word().search(name) is not None
    mode: Literal["test", "live"] | None = None
    if mode_match := _key_mode().match(value):
        mode = "live" if mode_match[1] == "live" else "test"
    issuer = "Clerk " if "clerk" in split_words(name) else "Stripe "
    for pattern, kind in _secret_formats:
        if pattern().match(value):
            return ValueClassification(True, kind.format(issuer=issuer, mode=mode), mode)
    if _publishable_key().fullmatch(value):
        kind = f"{issuer}{mode} publishable key" if mode else "publishable key"
        return ValueClassification(name_says_secret, kind, mode)
    if (claims := decode_claims(value)) is not None:
        role, ref = claims.get("role"), claims.get("ref")
        return ValueClassification(
            name_says_secret or role != "anon" or not is_public_key(value),
            f"JWT with role {role}" if role in ("anon", "authenticated", "service_role") else "JWT",
            public_part=ref if isinstance(ref, str) and _project_ref().fullmatch(ref) else None,
        )
    is_secret = (
        name_says_secret
        or (classify_name(name) is not NameKind.PLAIN and not _boolean().fullmatch(value))
        or len(value) > MAX_PUBLIC_LENGTH
        or bool(find_secrets(value))
    )
    if url := _url().fullmatch(value):
        return _classify_url(url["scheme"], url["userinfo"], url["location"], is_secret=is_secret)
    return ValueClassification(is_secret or not _is_public_text(value))


def _classify_url(
    scheme: str, userinfo: str | None, location: str, *, is_secret: bool
) -> ValueClassification:
    """`location` is the text after the last `@`, because passwords often contain unescaped delimiters."""
    kind = _URL_KINDS.get(scheme.partition("+")[0], "URL")
    host = _host().match(location)
    # After `?name=`, the `@` may be part of a query parameter, so what follows it may not be a host.
    if not host or _query_name().search(userinfo or ""):
        return ValueClassification(True, kind)
    user, _, password = (userinfo or "").partition(":")
    user_name, _, user_suffix = user.partition(".")  # A connection pooler's user is `postgres.REF`.
    is_user_public = _is_plain_text(user_name if _project_ref().fullmatch(user_suffix) else user)
    path_and_query = location[host.end() :]
    is_secret = (
        is_secret
        or bool(password)
        or not (is_user_public and _is_plain_text(path_and_query))
        or any(classify_name(parameter) for parameter in _query_name().findall(path_and_query))
    )
    public_part = f"{user}@{host[0]}" if user and is_user_public else host[0]
    return ValueClassification(
        is_secret,
        f"{kind} with a password" if password else kind,
        public_part=None if find_secrets(public_part) else public_part,
    )


def _is_public_text(value: str) -> bool:
    if _resource_id().fullmatch(value):
        return True
    if _user_and_password().search(value):
        return False
    if email := _email_address().search(value):
        return _is_plain_text(value.replace(email[0], email[1], 1))
    # Several words can be a passphrase. A name such as `us-east-1` has up to three parts.
    is_phrase = len(value.split()) > 2 or len(_word_separator().split(value)) > 3
    return not (is_phrase or _secret_word().search(value)) and _is_plain_text(value)


def _is_plain_text(text: str) -> bool:
    """Return whether `text` has only words and short numbers."""
    words = filter(None, _word_separator().split(text))
    is_digit_sequence = sum(map(str.isdigit, text)) > 12
    return all(map(_plain_word().fullmatch, words)) and not (is_digit_sequence or is_generated(text))
