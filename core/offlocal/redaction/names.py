"""Classifies variable, key and column names by whether their values are secrets."""

from enum import IntEnum
from functools import lru_cache

from .patterns import compile_lazily


class NameKind(IntEnum):
    PLAIN = 0
    AMBIGUOUS = 1
    """`key`, `sig`, `session`: a secret only if the value looks generated."""
    TOKEN = 2
    PASSWORD = 3
    """Chosen by a user, so even an ordinary word may be the secret."""


def build_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Every non-plain name contains one of these stems, so text without them is not scanned for assignments.
NAME_STEMS = (
    *("pass", "pw", "secret", "token", "key", "auth", "cred", "cookie", "sess", "sig", "jwt", "bearer"),
    *("salt", "pepper", "code", "sid", "otp", "pat", "pin", "mnemonic", "phrase", "cvv", "cvc", "psk"),
    *("hmac", "_role"),
)
MAX_NAME_LENGTH = 120

_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "passwort")
_PASSWORD_WORDS = build_word_set(
    "pass pwd pw dbpass dbpwd pgpass requirepass masterauth sshpass storepass keypass"
)
_PASSWORD_WORDS |= build_word_set("userpass rootpw bindpw passwords mnemonic psk cvv cvc")
_TOKEN_ENDINGS = ("secret", "token", "apikey", "secretkey", "privatekey", "accesskey", "authkey", "privkey")
_TOKEN_WORDS = build_word_set(
    "secrets credential credentials creds authorization cookie cookies jwt bearer pepper"
)
_TOKEN_WORDS |= build_word_set(
    "apikeys appkey masterkey accountkey phpsessid jsessionid sessionid sessid otp totp"
)
_AMBIGUOUS_WORDS = build_word_set(
    "auth session sig signature salt sid pat tokens hmac pin keys authentication"
)
_WORD_PAIR_KINDS = {
    **dict.fromkeys(["pass phrase", "seed phrase", "recovery phrase", "secret phrase"], NameKind.PASSWORD),
    **dict.fromkeys(["pin code", "card pin", "user pin", "security code"], NameKind.PASSWORD),
    **dict.fromkeys(["key base", "protection bypass", "connect sid", "code verifier"], NameKind.TOKEN),
    **dict.fromkeys(["authorization code", "auth code", "otp code", "recovery code"], NameKind.TOKEN),
    **dict.fromkeys(["recovery codes", "backup code", "backup codes", "api keys"], NameKind.TOKEN),
    **dict.fromkeys(["access tokens", "api tokens", "refresh tokens", "auth tokens"], NameKind.TOKEN),
    **dict.fromkeys(["private keys", "secret keys", "signing keys", "encryption keys"], NameKind.TOKEN),
    **dict.fromkeys(["basic auth", "otp seed", "totp seed", "mfa code"], NameKind.TOKEN),
    "service role": NameKind.AMBIGUOUS,
    **dict.fromkeys(["device code", "verification code", "reset code", "access code"], NameKind.AMBIGUOUS),
}
# Trailing words that do not change the classification: `password_hash`, `API_KEY_PROD`.
_NEUTRAL_SUFFIXES = build_word_set("""
    value val hash hashed digest plain plaintext raw text string str data b base hex pem json encoded enc
    encrypted confirmation confirm again old new current previous next prod production live test dev
    development staging stage preview local primary secondary backup v bytes ro rw admin
""")
_SECRET_KEY_QUALIFIERS = build_word_set("""
    api secret private priv access signing sign encryption encrypt decryption crypto master role service
    account auth license licence app application client consumer shared subscription admin deploy ssh gpg
    pgp hmac jwt session webhook server write root aes rsa tls ssl functions ingest integration cipher cookie
""")
_PLAIN_KEY_QUALIFIERS = build_word_set("""
    public pub publishable primary foreign sort partition hash range cache idempotency unique composite
    object s row column index lookup group map translation message i n routing host site storage file
    project issue query dedup dedupe shard lock search filter meta field config flag feature kms ref redis
    natural surrogate parent item entity record restore bucket blob image asset event job task tenant
    socket
""")
_PLAIN_TOKEN_QUALIFIERS = build_word_set("""
    page next prev previous continuation pagination cursor sync max min num total count per input output
    prompt completion eos bos pad unk sep cls mask stop start end unexpected cancellation cancel idempotency
    design color public publishable last first resume cached reasoning
""")
_PLAIN_PASS_QUALIFIERS = build_word_set(
    "first second third render compiler test tests boarding multi single one two low high"
)
_BOOLEAN_PREFIXES = build_word_set(
    "is has have use uses using with without require requires enable disable allow show hide no"
)
_BOOLEAN_PREFIXES |= build_word_set("needs should skip include")

_word = compile_lazily(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def is_secret_name(name: str) -> bool:
    """Return whether a variable, key or column of this name holds a secret."""
    return classify_name(name) >= NameKind.TOKEN


def classify_name(name: str) -> NameKind:
    return _classify_cached(name[-MAX_NAME_LENGTH:])


def is_lookup_key(name: str) -> bool:
    """Return whether this is a `..._KEY` name that can also be a dictionary key or a cache key."""
    *_, qualifier, last_word = ["", "", *split_words(name)]
    return last_word == "key" and qualifier not in _SECRET_KEY_QUALIFIERS


def split_words(name: str) -> list[str]:
    return [word.lower() for word in _word().findall(name)]


@lru_cache(maxsize=4096)
def _classify_cached(name: str) -> NameKind:
    # `DB_PASSWORD__CLIENT_A` names an account after the double underscore.
    base_name, _, account = name.rpartition("__")
    if (
        base_name.isupper()
        and account
        and (kind := _classify_words(split_words(base_name), is_uppercase=True)) >= NameKind.TOKEN
    ):
        return kind
    if name in ("PWD", "OLDPWD", "PASS"):  # The shell's directory variables, and a test result.
        return NameKind.AMBIGUOUS
    return _classify_words(split_words(name), is_uppercase=name.isupper())


def _classify_words(words: list[str], *, is_uppercase: bool) -> NameKind:
    if len(words) > 1 and words[0] in _BOOLEAN_PREFIXES:
        return NameKind.PLAIN
    if words[-1:] == ["header"]:  # The value can be the header's name or its content.
        return min(_classify_words(words[:-1], is_uppercase=is_uppercase), NameKind.AMBIGUOUS)
    while words:
        last_word, qualifier = words[-1], words[-2] if len(words) > 1 else ""
        if pair_kind := _WORD_PAIR_KINDS.get(f"{qualifier} {last_word}"):
            return pair_kind
        if last_word not in _NEUTRAL_SUFFIXES or not qualifier:
            return (
                _classify_key(words, is_uppercase=is_uppercase)
                if last_word == "key"
                else _classify_word(last_word, qualifier)
            )
        words = words[:-1]
    return NameKind.PLAIN


def _classify_word(last_word: str, qualifier: str) -> NameKind:
    if last_word in _PASSWORD_WORDS or last_word.endswith(_PASSWORD_ENDINGS):
        return (
            NameKind.PLAIN
            if last_word == "pass" and qualifier in _PLAIN_PASS_QUALIFIERS
            else NameKind.PASSWORD
        )
    if last_word in ("token", "tokens") and qualifier in _PLAIN_TOKEN_QUALIFIERS:
        return NameKind.PLAIN
    if last_word in _TOKEN_WORDS or last_word.endswith(_TOKEN_ENDINGS):
        return NameKind.PLAIN if last_word.endswith(("pagetoken", "nexttoken")) else NameKind.TOKEN
    if last_word == "pat" and qualifier in ("github", "gh", "gitlab", "azure", "devops"):
        return NameKind.TOKEN
    if last_word == "sid" and qualifier not in ("", "session"):  # Twilio's ids.
        return NameKind.PLAIN
    return NameKind.AMBIGUOUS if last_word in _AMBIGUOUS_WORDS else NameKind.PLAIN


def _classify_key(words: list[str], *, is_uppercase: bool) -> NameKind:
    qualifier = words[-2] if len(words) > 1 else ""
    if qualifier in _SECRET_KEY_QUALIFIERS:
        return NameKind.TOKEN
    if qualifier in _PLAIN_KEY_QUALIFIERS or "publishable" in words or "public" in words:
        return NameKind.PLAIN
    return NameKind.TOKEN if is_uppercase and qualifier else NameKind.AMBIGUOUS
