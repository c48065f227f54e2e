import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.redaction import MASK, Redactor, find_secrets, reveal_controls, strip_controls
from tests.core.redaction.labelled import expand_placeholders

RANDOM = expand_placeholders("{{alnum:36}}")
TOKEN = "ghp_" + RANDOM
BEGIN, END = (f"-----{boundary} PRIVATE KEY-----" for boundary in ("BEGIN", "END"))
FRAGMENTS = [
    *("password", "token", "key", "cookie: ", "Bearer ", "a=b;", "abc", "://", " -u ", "eyJ", "sk-", "\\n"),
    *("=", ": ", " ", '"', "'", "\\", "\n", "\r", "@", ".", ",", "[", "\x1b[", "1m", "\u200b", "é"),
    *(RANDOM, TOKEN, MASK, BEGIN, END),
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)
property_settings = settings(derandomize=True, max_examples=400, deadline=None)


@property_settings
@given(texts)
def test_redaction_is_idempotent(text):
    redactor = Redactor(["abc"])
    redacted_once = redactor.text(text)
    assert redactor.text(redacted_once) == redacted_once
    assert TOKEN not in redacted_once


@property_settings
@given(texts)
def test_masking_keeps_line_ends_and_spans_are_ordered(text):
    masked = Redactor().mask(text)
    assert [masked.count(end) for end in "\r\n"] == [text.count(end) for end in "\r\n"]
    boundaries = [boundary for span in find_secrets(text) for boundary in span]
    assert boundaries == sorted(set(boundaries))


@property_settings
@given(st.lists(texts, max_size=4))
def test_line_order_and_count_are_preserved(lines):
    numbered = Redactor().lines([f"{index}: {line}" for index, line in enumerate(lines)])
    assert [line[0] for line in numbered] == [str(index) for index in range(len(lines))]


@pytest.mark.parametrize("text", [f"eyJ{TOKEN}", f"key{TOKEN}passwordBearer"])
def test_a_token_joined_to_other_words(text):
    assert RANDOM not in Redactor().text(text)


@pytest.mark.parametrize(
    "template",
    [
        'DB_PASSWORD="«my-db-password»"',
        'JWT_SECRET="«super-secret-jwt-token»"',
        '{"password": "«_hunter»"}',
        'SESSION_KEY="«purple monkey dishwasher»"',
        "COOKIE_KEY='«blue-orange-apple»'",
        "auth=«{{alnum:8}}:{{alnum:11}}» pin «4821»",
        "postgres://app:«9#{{alnum:4}}<{{alnum:5}}>»@db.example.com/crm",
        "grant all on crm.* to app@localhost identified by '«gardenpath»'",
        'requests.get(url, auth=("ada", "«{{alnum:12}}»"))',
        "smtp.login(user, '«{{alnum:12}}»')",
        'let password = Some("«{{alnum:12}}»");',
        'secret := []byte("«{{alnum:20}}»")',
        "[https://example.com/?token=«{{alnum:20}}»](https://example.com/)",
        "Unknown token: '«{{alnum:24}}»'",
        "db.example.com:5432:crm:app:«{{alnum:12}}»",
        'missing secret: "stripe-key"',
        'THEME_KEY = "app.theme"; SESSION_KEY = "_auth_user_id"',
        'fields = ("password", "password2")',
        'TOKEN = "(?:[a-z]+|[0-9]+)"',
        'each row is identified by "id"',
        "<td>http://example.com:8080</td><td>ada@example.com</td>",
        "api_key: (optional)",
        '{"key": "API_KEY", "type": "plain", "value": "«gardenpath»"}',
        '[{"key": "API_KEY", "type": "sensitive"}, {"key": "REGION", "value": "frankfurt"}]',
        "${DB_PASSWORD:-«{{alnum:12}}»} ${DB_PASSWORD:?required}",
        "postgres://app:${DB_PASS:-devpass}@db:5432/shop",
        "postgres://app:${DB_PASS:-«tr0ub4dor»}@db:5432/shop",
        'password: ${DB_PASSWORD:«gardenpath»}, token: ${TOKEN:-"«{{alnum:20}}»"} ${DB_PASS:-${FALLBACK}}',
        "hashedPassword = pbkdf2Sync(input, salt); secret = utf8ToBytes(text); token = auth0Token;",
        "password = «k9Xq2(mZ7pLw4», token = «oauth2{{alnum:20}}»;",
        '{"password": "Mot de passe", "new_password": "Новый пароль", "api-key": "Chiave API"}',
        r'{"password": "\u30d1\u30b9\u30ef\u30fc\u30c9", "revoke_token": "Token widerrufen"}',
        '{"password": "«Senha123»", "pwd": "«minhasenha»", "new_password": "«My-password»"}',
        '{"password": "«Correct horse battery staple»", "backup_codes": "«ABCD EFGH»", "pw": "«пароль»"}',
        '{"token": "Token «{{alnum:24}}»", "secret": "«Keyboard cat»"}',
        "newPassword: 'label.new-password', SESSION_COOKIE = 'next-auth.session-token'",
        '"jsonwebtoken": "npm:^9.0.2", "pgpass": "1.x", password: 4.0.23(@types/node@24.1.2)',
        '{"PW": "Palau", "PY": "Paraguay"} {"PW": "«Sunshine»", "ID": "ada"}',
        "Copy it to a password manager! machine example.com login ada password «Sunshine!»",
        'const roleKey: "viewer" | "admin" = role',
        '{"licenseKey": "Lizenzschlüssel", "signingSecret": "Secreto de firma", "secret": "«Supersecret»"}',
        'const secret = yield* load(); const SORT_COOKIE = "results-sort";',
        "postgres://${DB_USER:-app}:${DB_PASS:-devpass}@db/shop",
        "postgres://${DB_USER:-app}:«gardenpath»@db/shop",
        "password: yup\n    .string()",
        '"save": "Guardar",\n' * 6
        + '"mfaTotp": "Usar tu app", "password": "«Sunshine»", "pwd": "«Sol 2024»"',
        '"host": "db.example.com",\n' * 6 + '"password": "«Purple monkey dishwasher»"',
        '<input name="token" value="<?= escape($token) ?>"> $totp = Otp\\TOTP::create($secret, $clock);',
        "document.cookie = 'theme=' + next; $url = '/reset?token=' . $user['token'];",
        "API_KEY_HEADER=«{{alnum:32}}»",
    ],
)
@pytest.mark.parametrize("padding", ["", "request 1 done\n" * 1000], ids=["alone", "in a long log"])
def test_only_the_marked_parts_are_masked(template, padding):
    text = expand_placeholders(template).replace("«", "").replace("»", "")
    assert Redactor().text(padding + text) == padding + re.sub("«.*?»", MASK, template)


def test_a_private_key_across_log_lines():
    body = expand_placeholders("{{alnum:64}}")
    assert Redactor().lines([BEGIN, f"web | {body}", END, ""]) == [BEGIN, f"web | {MASK}", END, ""]


def test_a_second_pass_masks_adjacent_secrets_in_long_text():
    padding = "ready\n" * 3000
    assert Redactor(["gardenpath", "abc"]).text(f"{padding}gardenpathabc\n") == f"{padding}{MASK}{MASK}\n"


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "password=",
        'token:"',
        "://a:",
        "eyJa.",
        "cookie: a=",
        "mysql ",
        "\\",
        "\x1b]",
        BEGIN,
        "abc",
        "key ",
    ],
)
def test_repetitive_input_terminates(unit):
    """A quadratic search would need some 10^10 steps for each of these."""
    redacted = Redactor(["abc"]).text(f"{unit * (200_000 // len(unit))}\n {TOKEN} end")
    assert redacted.endswith(f"{MASK} end")


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("\x1b[31mred\x1b[0m\x00", "red"),
        ("\x1b]8;;https://example.com\x07link\x1b]8;;\x07", "link"),
        ("\x1b]never ended", "never ended"),
        ("a\r\nb\rc\u2028d", "a\nb\nc\nd"),
        ("a\u202eb\U000e0041\ud800", "ab"),
        ("👩\u200d💻 ❤\ufe0f می\u200cخواهم\t", "👩\u200d💻 ❤\ufe0f می\u200cخواهم\t"),
    ],
)
def test_strip_controls(text, stripped):
    assert strip_controls(text) == stripped


def test_reveal_controls():
    assert reveal_controls("a\x1b[1m\u202e\r\n日本") == "a\\x1b[1m\\u202e\\r\n日本"


def test_a_secret_inside_a_terminal_link_is_masked():
    assert TOKEN not in Redactor().mask(f"\x1b]8;;https://example.com/{TOKEN}\x07link")


def test_only_the_standard_library_is_imported():
    program = (
        "import sys; before = set(sys.modules); import offlocal.redaction;"
        "print({name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program], encoding="utf-8").strip() == "{'offlocal'}"
    )
