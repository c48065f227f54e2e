"""Long input is scanned in parts, with the same result as a whole scan."""

import random

import pytest

from offlocal.redaction import Redactor
from offlocal.redaction import redactor as redactor_module
from offlocal.utils.threads import is_large

MAX_LENGTH = 2000
RANDOM = random.Random(7)
LONG_SECRET = RANDOM.randbytes(40_000).hex()


def build_key_lines(line_count):
    body = [RANDOM.randbytes(32).hex() for _ in range(line_count)]
    return ["-----BEGIN " + "PRIVATE KEY-----", *body, "-----END " + "PRIVATE KEY-----"]


@pytest.mark.parametrize(
    "prefix",
    [
        "a " * 995 + LONG_SECRET,
        "a " * 990 + "\n".join(build_key_lines(50)),
        f"{LONG_SECRET} " * 9,
        "\x1b[0m" * 30_000 + LONG_SECRET,
    ],
    ids=["known value", "key", "masks shorten the text", "controls"],
)
@pytest.mark.parametrize("strip_invisible", [False, True])
def test_a_secret_across_the_cut_stays_masked(prefix, strip_invisible):
    redactor, text = Redactor([LONG_SECRET]), prefix + " word" * 200_000
    expected = redactor.data(text, strip_invisible=strip_invisible)
    actual = redactor.data(text, strip_invisible=strip_invisible, max_length=MAX_LENGTH)
    assert actual[:MAX_LENGTH] == expected[:MAX_LENGTH]
    assert LONG_SECRET[:20] not in actual


def test_text_that_will_be_cut_is_not_scanned():
    text = "word " * 200_000
    actual = Redactor().data(text, max_length=MAX_LENGTH)
    assert (len(actual), actual[-500_000:].isspace()) == (len(text), True)


@pytest.mark.parametrize("offset", [1, 2, 150, 301])
def test_a_key_across_two_chunks_of_lines_is_masked(offset):
    lines = ["ready"] * (redactor_module._CHUNK_LINE_COUNT - offset) + build_key_lines(300) + ["done"] * 500
    assert Redactor().lines(lines) == Redactor().text("\n".join(lines)).split("\n")


@pytest.mark.parametrize(
    ("data", "expected"),
    [({"rows": [{"id": 1}] * 20}, False), ({"rows": [{"id": 1}] * 2000}, True), ([("a" * 20_000,)], True)],
)
def test_large_data_is_recognised(data, expected):
    assert is_large(data) is expected
