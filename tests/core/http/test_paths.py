"""Path arguments, on generated input."""

import re
from urllib.parse import unquote

import httpx
from hypothesis import given
from hypothesis import strategies as st

from offlocal.errors import OutOfScope
from offlocal.http.paths import fill_path
from offlocal.plugin import Segments
from tests.support.strategies import seeded_settings


@seeded_settings
@given(
    st.lists(st.sampled_from([*"./\\?#%a {}\n;é", "..", "%2e", "%2F"]), max_size=6).map("".join),
    st.booleans(),
)
def test_a_path_argument_is_refused_or_arrives_whole_in_its_segment(text, spans):
    try:
        path = fill_path("/boxes/{}/end", [Segments(text) if spans else text])
    except OutOfScope:
        assert {"", ".", ".."} & set(re.split(r"[/\\]", text))
        return
    sent = httpx.URL(f"https://box.test{path}")
    _, first, *middle, last = sent.raw_path.decode().split("/")
    assert (first, last, sent.query, sent.fragment) == ("boxes", "end", b"", "")
    assert [unquote(part) for part in middle] == (text.split("/") if spans else [text])
