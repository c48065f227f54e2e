"""Heuristics that decide whether the value after a secret name is a secret, or is code or prose."""

from enum import StrEnum, auto
from typing import NamedTuple

from .names import NameKind, classify_name, is_lookup_key, split_words
from .patterns import compile_lazily
from .translations import is_interface_text
from .values import is_credential_like, is_generated, is_message, is_metadata, is_placeholder


class Syntax(StrEnum):
    """How a name is joined to its value. Each member is a group of `assignments._separator`."""

    PAIR = auto()  # {"name": "TOKEN", "value": "x"}
    TYPED = auto()  # token: str = "x"
    BLOCK = auto()  # A YAML block scalar.
    FALLBACK = auto()  # env.TOKEN || "x"
    LIST = auto()  # tokens: ["x"]
    UNSPACED = auto()  # TOKEN=x
    SPACED = auto()  # token = x
    COLON = auto()  # token: x
    COMMA = auto()  # ("token", "x")
    CALL = auto()  # setToken("x")
    ELEMENT = auto()  # <token>x</token>
    PROSE = auto()  # the token is x
    SPACE = auto()  # --token x


class AssignmentContext(NamedTuple):
    """The name that a value is assigned to, and the surrounding syntax."""

    name: str
    kind: NameKind
    syntax: Syntax
    preceding_text: str
    """Up to 40 characters before the name."""


_expression = compile_lazily(
    r"[(\[{!*&@:$+-]{0,3}([A-Za-z_]\w*+(?:(?:[?!]?\.#?|::|->|\\)[A-Za-z_$]\w*+)*+)"
    r"(?:(?:\?\.)?([(\[<]).*|[!?)\]}*]*(?:(?<=\))\.\w+\(.*)?)"
)
_words_only = compile_lazily(r"[A-Za-z_/-]+[!?]?|\[[a-z-]+\]?")
_identifier = compile_lazily(r"[A-Za-z_]+(?:[.:/\\-]+[A-Za-z_]+)*(?:[._:-]v\d)?")
_quantity = compile_lazily(
    r"[\^~<>=v-]{0,2}\d+(?:[.,/:]\d+)+[\w.+-]*|-?\d{1,3}|\d+(?:ms|[smhd%]|[kKMG]i?B?)|\d+-[a-z]+"
    r"|[\^~]?\d{1,3}\.x(?:\.x)?|\d+\.\d+\.\d+\(.*"
)
_resource_id = compile_lazily(
    r"(?:cus|sub|pi|pm|ch|in|evt|cs|price|prod|acct|seti|txn|tok|dpl|prj|team|user|req)_\w+"
)
_cookie_pair = compile_lazily(r"[^\s=;]+=[^\s=;]|[a-z]{1,20}(?:[A-Z_][a-z]{2,20}){0,3}=\Z")
_sized_type = compile_lazily(r"(?:Big)?(?:[Uu]?[Ii]nt|Float)(?:8|16|32|64)(?:Array)?")
_color_or_prefix = compile_lazily(r"#[0-9a-fA-F]{6}|[a-z_]+_")
_stack_frame = compile_lazily(r"\([\w.:-]*[/\\].*|.*\.\w{1,6}(?::\d+){1,2}\)?")
_hex_id = compile_lazily(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,24}")
_starts_line = compile_lazily(r"(?:^|[\r\n]|\\n)[ \t+>-]*(?:[\w-]+\.)*\Z")
_ends_line = compile_lazily(r"[ \t]*(?:[\r\n#]|\\n|$)")
_after_string = compile_lazily(r"[\s),;\]}+%]|\.\w+\(|\.\s")
_interpolation = compile_lazily(r"\$\{|\{\{|\{[a-z_][\w.]*\}|%s(?![A-Za-z0-9])")
_user_chosen_password = compile_lazily(r"(?=.*[A-Za-z])(?=.*[\d!@#$%^&*])[^\s/()]{6,}")
_command_word = compile_lazily(r"(?:ENV|ARG|set|setx|setenv|add|put) \Z|login \S+\s+\Z")
_not_found_message = compile_lazily(r"(?i)\b(?:no such|unknown|missing|unexpected) \Z")

_leading_identifier = compile_lazily(r"[A-Za-z_]\w*+(?=(\()?)")
_function_name = compile_lazily(r"[a-z][a-z\d]*+(?:(?:_[a-z]|[A-Z]++)[a-z\d]*+)*+")
_technical_term = compile_lazily(
    r"(?i:pbkdf2|argon2|base(?:32|58|64)|sha\d{1,3}|md5|utf(?:8|16)|oauth[12]|auth0|aes\d{3}|[ehr]s256|x509"
    r"|ed25519|e2ee?|i18n|2fa|s3|v\d)(?![a-z\d])"
)
_call_continuation = compile_lazily(r"[,)]|\r?\n[ \t]++\.[a-z]")
_markup_tag = compile_lazily(r"</?\d>")
_digits = compile_lazily(r"\d+")
_ascii_non_letter = compile_lazily(r"[!-&(-,/-@\[-`{-~]")
_message_id = compile_lazily(r"(?:label|message|error|form|field|validation|common|auth|setting)s?[.:]")
_session_name = compile_lazily(r"(?i)(?:[a-z_-]+\.)?session[_-]?(?:id|token)")

_PASSWORD_OPTIONS = ("requirepass", "masterauth", "-storepass", "-keypass")
_WEAK_SYNTAXES = (Syntax.COMMA, Syntax.CALL, Syntax.SPACE, Syntax.PROSE, Syntax.LIST)


def is_quoted_value_secret(value: str, context: AssignmentContext, quote: str) -> bool:
    if context.kind is NameKind.AMBIGUOUS:
        return is_ambiguous_value_secret(context.name, value, context.preceding_text)
    if is_placeholder(value) or is_metadata(value) or context.preceding_text.endswith(('? "', "? '")):
        return False
    if _is_cookie_list(value, context) or (
        context.kind is NameKind.TOKEN and _color_or_prefix().fullmatch(value)
    ):
        return False
    # In `"Token: " + token`, the quote closes a string.
    if (
        _after_string().match(value)
        and context.preceding_text.rpartition("\n")[2].count(quote) % 2
        and " " in value[:3]
    ):
        return False
    if value[0] in "),;]}" and not is_generated(value):
        return False
    if _is_weak_evidence(context) and not _introduces_password(context):
        return _is_secret_in_prose(value, context)
    if (" " in value and is_message(value)) or is_interface_text(context.name, context.kind, value):
        return False
    if is_generated(value):
        return not _interpolation().search(value)
    return not (_interpolation().search(value) or _is_label(value, context) or _quantity().fullmatch(value))


def is_unquoted_value_secret(value: str, context: AssignmentContext, following_text: str) -> bool:
    if context.kind is NameKind.AMBIGUOUS:
        return is_ambiguous_value_secret(context.name, value, context.preceding_text) and not _is_code(value)
    is_option = context.syntax is Syntax.SPACE and value.startswith("--")
    if (
        len(value) < 3
        or is_option
        or is_placeholder(value)
        or _is_code(value)
        or (
            context.syntax in (Syntax.SPACED, Syntax.COLON)
            and _is_identifier_with_digits(value, following_text)
        )
        or _is_cookie_list(value, context)
    ):
        return False
    if _is_weak_evidence(context) and not _is_command_option(context):
        return _is_secret_in_prose(value, context)
    if is_metadata(value) or _quantity().fullmatch(value) or (value == context.name and "_" in value):
        return False
    if value.isdigit():
        return len(value) >= (4 if context.kind is NameKind.PASSWORD else 6)
    if is_generated(value):
        return True
    # A segment of a wrapped error message.
    if context.syntax is Syntax.COLON and following_text.startswith(": "):
        return False
    if _words_only().fullmatch(value) or (value.isidentifier() and "_" in value):
        return _is_plain_word_secret(value, context, following_text)
    if context.syntax is Syntax.SPACED or following_text.startswith((",", ")")):  # `token = token2`
        return not (value.isidentifier() and value[:-1].isalpha() and classify_name(value))
    return value.isascii() or context.syntax is Syntax.UNSPACED


def is_ambiguous_value_secret(name: str, value: str, preceding_text: str = "") -> bool:
    """Under a name like `key` or `session`, ids and cache keys are as likely as secrets."""
    if name.lower() == "pin":
        return value.isdigit() and 4 <= len(value) <= 8
    if len(value) < 16 or _resource_id().fullmatch(value) or value.startswith("\\u"):
        return False
    if name.lower().endswith(("key", "keys")) and not preceding_text.endswith(("?", "&")):
        prefix = value[:16]
        if _hex_id().fullmatch(value) or ":" in value or "." in value or not is_generated(prefix):
            return False
    return is_credential_like(value)


def _is_weak_evidence(context: AssignmentContext) -> bool:
    """Return whether a name is as likely to follow as a value: `no such secret: "db-login"`."""
    if context.syntax is Syntax.COLON:
        return _not_found_message().search(context.preceding_text) is not None
    return context.syntax in _WEAK_SYNTAXES


def _is_cookie_list(value: str, context: AssignmentContext) -> bool:
    """`find_cookies` evaluates each cookie separately, and keeps their names."""
    return context.name.lower().endswith("cookie") and _cookie_pair().match(value) is not None


def _is_code(value: str) -> bool:
    """Return whether `value` is a call, a subscript, a dotted name or a type."""
    if _sized_type().fullmatch(value):
        return True
    match = _expression().fullmatch(value)
    if not match:
        return False
    path = match[1]
    if match[2]:
        is_plain_name = path.islower() or path.replace("_", "").isalpha() or "." in path or "::" in path
        return (
            is_plain_name
            and not (len(path) > 11 and is_generated(path))
            and not _is_generated_with_bracket(value)
        )
    if path.isidentifier():
        return value[0] in "([{!*&@:$" and path.replace("_", "").isalpha() and not is_generated(path)
    return not is_generated(path) and not path[-2:].isdigit()


def _is_identifier_with_digits(value: str, following_text: str) -> bool:
    """Match `pbkdf2Sync(input` and `oauth2Token;`, whose digits would otherwise suggest a generated value."""
    match = _leading_identifier().match(value)
    if not match or match[0].isalpha():
        return False
    remainder, term_count = _technical_term().subn("", match[0])
    if match[1]:  # A call, unless the text after the parenthesis makes the whole value look generated.
        is_function_name = bool(_function_name().fullmatch(match[0])) and (
            term_count > 0 or len(remainder) > 9
        )
        return is_function_name and not is_generated(_digits().sub("", remainder) + value[match.end() :])
    is_expression = match[0] == value and following_text.startswith((";", ",", ")"))
    return is_expression and term_count > 0 and not (_digits().search(remainder) or is_generated(remainder))


def _is_sentence_word(value: str) -> bool:
    """Match `manager!` in "a password manager!", and a word of a language with non-ASCII letters."""
    word = value.rstrip("!?.*")
    if word.isascii():
        return word.isalpha() and word[1:].islower() and not is_generated(word)
    return _ascii_non_letter().search(word) is None


def _is_generated_with_bracket(value: str) -> bool:
    """Detect a generated password that contains an unclosed bracket followed by more characters."""
    return value[-1].isalnum() and "." not in value and is_generated(value)


def _is_label(value: str, context: AssignmentContext) -> bool:
    """Detect a value that only names a secret: `TOKEN_KEY = "auth_token"`, `password: "Password"`."""
    if not _identifier().fullmatch(value):
        return False
    value_words, name_words = set(split_words(value)), split_words(context.name)
    if value_words.issubset(name_words):
        return True
    if _message_id().match(value) and value_words.issuperset(name_words):
        return True
    if name_words[-1:] in (["cookie"], ["key"]) and _session_name().fullmatch(value):
        return True
    if context.name.endswith("_COOKIE") and value.islower():  # The constant is the cookie's name.
        return True
    # `my-db-password` can be a real password.
    if context.kind is NameKind.PASSWORD or name_words[-1:] == ["secret"]:
        return False
    if (
        name_words[-1:] == ["key"]
        and "_" in value
        and classify_name(value)
        and not value_words.isdisjoint(name_words[:-1])
    ):
        return True
    return (
        value_words.issuperset(name_words)
        or len(value) < 6
        or value.startswith("_")
        or is_lookup_key(context.name)
    )


def _introduces_password(context: AssignmentContext) -> bool:
    """Return whether a quoted word after this name is always its value: `PASSWORD 'x'`, `--token "x"`."""
    if context.syntax is Syntax.SPACE:
        return context.name.lower() == "password" or _is_command_option(context)
    return (
        context.syntax is Syntax.PROSE
        and context.kind is NameKind.PASSWORD
        and context.name.lower() != "pass"
    )


def _is_command_option(context: AssignmentContext) -> bool:
    if context.syntax is not Syntax.SPACE:
        return False
    return context.name.startswith("--") or context.name in _PASSWORD_OPTIONS


def _is_secret_in_prose(value: str, context: AssignmentContext) -> bool:
    """In prose, a value is a secret only if it is not an ordinary word."""
    if _stack_frame().fullmatch(value) or _markup_tag().search(value):
        return False
    if " " in value or "=" in value.rstrip("=") or is_metadata(value) or _resource_id().fullmatch(value):
        return False
    # A list of field names.
    if context.syntax is Syntax.COMMA and value.isidentifier() and classify_name(value):
        return False
    is_command = _command_word().search(context.preceding_text) is not None
    if context.syntax is Syntax.SPACE and not is_command and _is_sentence_word(value):
        return False
    if context.kind is NameKind.PASSWORD or is_command:
        if _quantity().fullmatch(value) or ("@" in value and "." in value.rpartition("@")[2]):
            return False
        if value.isdigit():
            return context.syntax is Syntax.PROSE and len(value) >= 4
        return is_generated(value) or _user_chosen_password().fullmatch(value) is not None
    return is_credential_like(value)


def _is_plain_word_secret(value: str, context: AssignmentContext, following_text: str) -> bool:
    """A plain word is a secret in `.env`, a connection string or YAML, but a variable in code."""
    if context.syntax in (Syntax.PAIR, Syntax.BLOCK):
        return True
    if context.syntax is Syntax.SPACE:  # `--password hunter`, but not help text.
        return context.kind is NameKind.PASSWORD and not value.isupper() and not is_message(f"{value} _")
    if _call_continuation().match(following_text) or context.preceding_text.endswith("("):
        return False
    if context.syntax is Syntax.UNSPACED:
        return context.name.isupper() or not (
            _is_label(value, context) or ("_" in value and classify_name(value))
        )
    if value.count("-") >= 2 and context.kind is NameKind.PASSWORD and context.name != "pass":
        return True
    if not (_starts_line().search(context.preceding_text) and _ends_line().match(following_text)):
        return False
    if context.syntax is Syntax.SPACED:
        return "-" in value
    is_user_chosen = (
        context.kind is NameKind.PASSWORD or context.name.isupper() or context.name.lower().endswith("secret")
    )
    return is_user_chosen and value.islower() and "_" not in value and not _is_label(value, context)
