import copy

import pytest

from offlocal.redaction import MASK, Redactor, is_secret_name, reveal_controls
from tests.core.redaction.labelled import expand_placeholders

RANDOM = expand_placeholders("{{alnum:32}}")
UUID = expand_placeholders("{{hex:8}}-{{hex:4}}-{{hex:4#b}}-{{hex:4#c}}-{{hex:12}}")
TOKEN = "ghp_" + expand_placeholders("{{alnum:36}}")


@pytest.mark.parametrize(
    ("value", "redacted"),
    [
        ({"password": "x", "id": 1}, {"password": MASK, "id": 1}),
        ([{"encrypted_password": "x"}] * 2, [{"encrypted_password": MASK}] * 2),
        ([{"note": "a"}, {"note": f"use {TOKEN}"}], [{"note": "a"}, {"note": f"use {MASK}"}]),
        ([{TOKEN: 1}, {"a": 2}], [{MASK: 1}, {"a": 2}]),
        ({"otp": 123456}, {"otp": MASK}),
        ({"cvv": 123, "password": 4821}, {"cvv": MASK, "password": MASK}),
        ({"reset_token": "XKQP", "token": "a1b2"}, {"reset_token": MASK, "token": MASK}),
        ({"key": "API_KEY", "value": "x"}, {"key": "API_KEY", "value": MASK}),
        ({"credentials": {"user": "ci", "a": ["x"]}}, {"credentials": {"user": "ci", "a": [MASK]}}),
        (["authorization", f"Bearer {RANDOM}"], ["authorization", MASK]),
        ({"session": RANDOM}, {"session": MASK}),
        ((TOKEN.encode(), ValueError(TOKEN)), (MASK, MASK)),
        ({TOKEN: 1, TOKEN + "a": 2}, {MASK: 1, f"{MASK} (2)": 2}),
    ],
)
def test_secrets_in_data_are_masked_in_a_copy(value, redacted):
    original_repr = repr(value)
    assert Redactor().data(value) == redacted
    assert Redactor().data(redacted) == redacted
    assert repr(value) == original_repr


@pytest.mark.parametrize(
    "value",
    [
        {"key": "DATABASE_URL", "next_cursor": RANDOM, "token_count": 12, "nextPageToken": RANDOM},
        {"key": UUID, "id": RANDOM, "sha": expand_placeholders("{{hex:40}}"), "idempotency_key": UUID},
        {"key": f"avatars/{RANDOM}.png", "primary_key": ["id"], "max_tokens": 4096},
        {"password": None, "token": "", "has_secret": True},
        {"secrets": [{"name": "DEPLOY", "updated_at": "2026-06-01"}, "API_KEY"]},
        {"name": "work_mem", "setting": "4096"},
        ["password", "email"],
        {"missing_password": 15320, "weak_password": 12, "token": "ETH", "base_token": "USDC"},
        [{"setting_key": "theme", "setting_value": "dark"}, {"setting_key": "api_key", "setting_value": ""}],
        {"name": "smtp_password", "value_type": "string"},
        [{"id": 1, "price": 1.5}, {"id": 2, "price": None}],
    ],
)
def test_non_secret_data_is_unchanged(value):
    assert Redactor([TOKEN]).data(copy.deepcopy(value)) == value


def test_cycles_and_excessive_depth_are_masked():
    cycle, nested_list = [], "bottom"
    cycle.append(cycle)
    for _ in range(5000):
        nested_list = [nested_list]
    assert Redactor().data(cycle) == [MASK]
    assert repr(Redactor().data(nested_list)) == "[" * 64 + repr(MASK) + "]" * 64


def test_secret_names():
    secret = ["DB_PASSWORD", "apiKey", "x-api-key", "client_secret", "password_hash", "STRIPE_KEY", "GH_PAT"]
    plain = ["key", "next_cursor", "token_count", "PUBLIC_KEY", "author", "bypass", "PWD", "has_password"]
    assert [name for name in secret + plain if is_secret_name(name)] == secret


@pytest.mark.parametrize(
    ("name_column", "value_column"),
    [
        ("setting_key", "setting_value"),
        ("option_name", "option_value"),
        ("configKey", "stringValue"),
        ("setting", "value"),
        ("name", "setting"),
        ("key", "value_json"),
    ],
)
def test_a_value_is_masked_when_a_sibling_field_names_a_secret(name_column, value_column):
    def build_rows(password, key):
        pairs = [("smtp_password", password), ("stripe_key", key), ("theme", "dark")]
        return [{name_column: name, value_column: value} for name, value in pairs]

    assert Redactor().data(build_rows("gardenpath", RANDOM)) == build_rows(MASK, MASK)


def test_invisible_characters_are_shown_as_escapes():
    rows = [{"name": "a\u200bb"}, {"name": "a\r\nb"}, {"name": "ab"}]
    assert Redactor().data(rows) == [{"name": "a\\u200bb"}, {"name": "a\\r\nb"}, {"name": "ab"}]
    assert Redactor().data(rows, strip_invisible=True) == [{"name": "ab"}, {"name": "a\nb"}, {"name": "ab"}]


@pytest.mark.parametrize("separator", ["\u200b", "\x1b[1m", "\xad"])
def test_a_secret_split_by_invisible_characters_is_masked(separator):
    row = {"note": TOKEN[:9] + separator + TOKEN[9:], f"pass{separator}word": "gardenpath"}
    note, password = Redactor().data(row).values()
    assert (note, password) == (MASK + reveal_controls(separator) + MASK, MASK)
