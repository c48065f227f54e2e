import html
import json
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.redaction import MASK, Redactor

ENCODINGS = {
    "plain": str,
    "json": lambda value: json.dumps(value)[1:-1],
    "json twice": lambda value: json.dumps(json.dumps(value)[1:-1])[1:-1],
    "repr": lambda value: repr(value)[1:-1],
    "url": lambda value: quote(value, safe=""),
    "form": quote_plus,
    "html": html.escape,
    "base64": lambda value: b64encode(value.encode()).decode(),
    "base64url": lambda value: urlsafe_b64encode(value.encode()).decode().rstrip("="),
}
values = st.text("abXY09 \"'\\/&<+%=?~é秘", min_size=8, max_size=30).filter(
    lambda value: value == value.strip()
)


@pytest.mark.parametrize("encoding", ENCODINGS)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(values)
def test_a_known_value_is_masked_in_every_encoding(encoding, value):
    redactor, response_text = Redactor([value]), f"got:{ENCODINGS[encoding](value)}:end"
    masked = f"got:{MASK}:end"
    assert redactor.text(response_text) == redactor.mask(response_text) == masked
    assert redactor.lines([response_text]) == [masked]
    assert redactor.data({response_text: [{"a": response_text}, {"a": 1}]}) == {
        masked: [{"a": masked}, {"a": 1}]
    }


@pytest.mark.parametrize("user", ["a:", "ab:", "abc:"])
def test_a_known_value_inside_longer_base64(user):
    redacted = Redactor(["plain garden words"]).text(b64encode(f"{user}plain garden words".encode()).decode())
    assert MASK in redacted
    assert len(redacted.replace(MASK, "")) <= 9


def test_a_short_value_is_masked_only_as_a_whole_word():
    assert Redactor(["1", "on"]).text("1 on 10.0.0.1 json") == f"{MASK} {MASK} 10.0.0.1 json"


def test_blank_values_mask_nothing():
    assert Redactor(["", " \n"]).text("a b\n") == "a b\n"


def test_values_added_later_are_masked():
    redactor = Redactor()
    assert redactor.text("plain garden words") == "plain garden words"
    redactor.add("plain garden words\n")
    assert redactor.text("(plain garden words)") == f"({MASK})"


def test_each_line_of_a_value_is_masked_alone():
    redactor = Redactor(["{\nfirst garden line\nsecond garden line\n}"])
    assert redactor.lines(["1: second garden line", "}"]) == [f"1: {MASK}", "}"]


def test_overlapping_values_become_one_mask():
    assert Redactor(["garden-path", "path-to-town"]).text("garden-path-to-town") == MASK


def test_a_value_split_by_color_codes_is_masked():
    redactor, colored_text = Redactor(["gardenpath"]), "garden\x1b[1mpa\u200bth"
    assert redactor.text(colored_text) == MASK
    assert redactor.mask(colored_text) == f"{MASK}\x1b[1m{MASK}\u200b{MASK}"


def test_a_known_number():
    assert Redactor(["48151623"]).data([{"a": 48151623}, {"a": 4}]) == [{"a": MASK}, {"a": 4}]
