"""Recognises user interface text under a secret name, such as `"new-password": "Nuova password"`."""

import re
lazy import unicodedata

from .names import NameKind, build_word_set, split_words
from .patterns import compile_lazily
from .spans import MASK

# The word "password" in common interface languages. Stems, so that inflected forms match too.
_LATIN_STEMS = """
    password passwort kennwort wachtwoord wagwoord passord lösenord adgangskod kodeord lykilorð loyniorð
    salasan salasõn parool parol slaptažod hasł hesl gesl lozink zapork jelsz şifre šifr fjalëkalim contraseñ
    contrasen contrasinal senha palavra-passe pasahitz cyfrinair pasfhoca nenosiri nywila
    mot_de_passe mật_khẩu kata_sandi kata_laluan
"""
_OTHER_STEMS = """
    парол лозинк құпия нууц κωδικ συνθηματικ סיסמ مرور السر رمز گذرواژه ورڈ पासवर्ड পাসওয়ার্ড கடவுச்சொல పాస్ මුරපද
    รหัสผ่าน សម្ងាត់ စကားဝှက် პაროლ գաղտնաբառ 密码 密碼 パスワード 비밀번호 암호
"""
# The words "key", "secret" and "cookie", which also match inside compounds such as `Lizenzschlüssel`.
_KEY_STEMS = """
    clave chave chiave clé cheie schlüssel sleutel nøgle nøkkel nyckel avain võti kulcs klíč kľúč ključ klucz
    anahtar kunci khóa ключ κλειδ 密钥 密鑰 金鑰 キー 키 مفتاح کلید מפתח कुंजी คีย์ secreto secreta segreto
    segredo sekret geheim hemmelig hemlig salai titk tajn секрет μυστικ シークレット 시크릿 cookie
"""
_password_term = compile_lazily(
    rf"(?:^|[ '-])(?:{'|'.join(_LATIN_STEMS.split()).replace('_', ' ')})[^ ]{{0,4}}(?:$| )"
)
# A name with one of these words identifies a message: `confirm_password`, `invalid-token`.
_MESSAGE_NAME_WORDS = build_word_set("""
    add change changed choose copy create delete edit enter error expired forgot forgotten generate incorrect
    invalid label manage message missing remove repeat retype revoke save show update wrong your
""")
# Values of these kinds are machine-generated, so they never contain words of a natural language.
_GENERATED_NAME_ENDINGS = (
    *(["token"], ["tokens"], ["api", "key"], ["api", "keys"], ["code"], ["codes"], ["cookie"], ["cookies"]),
    *(["credentials"], ["authorization"], ["secrets"]),
)
_non_text_character = compile_lazily(
    r"[@#$%^&*_=+|~<>\\]|\d{3}|[A-Za-z]\d|\d(?!FA\b)[A-Za-z]|\d[!?]?\Z|[a-z][A-Z][a-z]*[A-Z]"
)
# The second alternative is an escape that the end of the sample cut off.
_unicode_escape = compile_lazily(r"\\u([0-9a-fA-F]{4})|\\(?:u[0-9a-fA-F]{0,3})?\Z")
_CATALOG_WINDOW = 600
_MIN_CATALOG_ENTRIES = 6
_entry_value = compile_lazily(r""":\s{1,16}+["']((?:[^"'\r\n]|'(?=\w)){1,400}+)""")
_heading_word = compile_lazily(r"(?:[A-Z]|API-[A-Za-z])[a-z-]+")
_interpolation = compile_lazily(r"\{+\w*\}+")


def is_interface_text(name: str, kind: NameKind, value: str) -> bool:
    """Return whether the quoted `value` is a label or a message about the secret that `name` names."""
    text = _interpolation().sub("", _unicode_escape().sub(_decode_escape, value)).strip()
    if (
        not text
        or name.isupper()
        or (text.isascii() and text.isupper())
        or _non_text_character().search(text)
    ):
        return False
    name_words = split_words(name)
    is_capitalized = text[0] == text[0].title()  # Also true in scripts that have no capitals.
    if is_capitalized and kind is NameKind.TOKEN and _mentions_key(text):
        return True
    if any(name_words[-len(ending) :] == ending for ending in _GENERATED_NAME_ENDINGS):
        # One capitalized word can be a hand-written token, unless the name is a heading such as `api-keys`.
        is_heading = name_words[-1] in ("tokens", "keys", "code", "codes") or text.startswith("API-")
        return (
            not text.isascii()
            or (is_capitalized and " " in text)
            or (is_heading and bool(_heading_word().fullmatch(text)))
        )
    if (
        is_capitalized
        and (" " in text or not text.isascii())
        and _MESSAGE_NAME_WORDS.intersection(name_words)
    ):
        return True
    return kind is NameKind.PASSWORD and is_capitalized and _mentions_password(text)


def is_catalog_entry(text: str, start: int, end: int) -> bool:
    """Return whether `text[start:end]` is a phrase among other phrases, as in a translation file."""
    value = _interpolation().sub("", text[start:end])
    if not _is_label_text(value) or (value.isascii() and " " not in value):
        return False
    neighbors = _entry_value().findall(text, max(0, start - _CATALOG_WINDOW), end + _CATALOG_WINDOW)
    neighbors = [neighbor for neighbor in neighbors if neighbor != MASK]  # Masked by an earlier pass.
    label_count = sum(_is_label_text(_interpolation().sub("", neighbor)) for neighbor in neighbors)
    return label_count >= _MIN_CATALOG_ENTRIES and label_count >= 0.8 * len(neighbors)


def _is_label_text(value: str) -> bool:
    initial = value.lstrip()[:1]
    return initial.isalpha() and initial == initial.title() and not _non_text_character().search(value)


def _decode_escape(match: re.Match[str]) -> str:
    return chr(int(match[1], 16)) if match[1] else ""


def _mentions_key(text: str) -> bool:
    if text.isascii() and " " not in text and not all(map(_heading_word().fullmatch, text.split("-"))):
        return False
    lowercase_text = unicodedata.normalize("NFC", text).lower()
    return any(stem in lowercase_text for stem in _KEY_STEMS.split())


def _mentions_password(text: str) -> bool:
    lowercase_text = unicodedata.normalize("NFC", text).lower()
    if text.isascii() and " " not in text:  # `Senha` is a label, but `Senha!` and `My-password` are not.
        return text[-1].isalpha() and _password_term().fullmatch(lowercase_text) is not None
    has_latin_term = _password_term().search(lowercase_text) is not None
    return has_latin_term or any(stem in lowercase_text for stem in _OTHER_STEMS.split())
