from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.redaction import reveal_controls
from offlocal_console.highlighting import MAX_HIGHLIGHTED_LENGTH, SqlHighlighter

FRAGMENTS = [
    "select ",
    "'",
    '"',
    "$$",
    "$a$",
    "--",
    "/*",
    "*/",
    "\r\n",
    "\n",
    "\t",
    "\\",
    "E'",
    "1.5",
    "\ufeff",
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3)).map("".join))
def test_the_segments_hold_every_character(sql):
    assert "".join(text for _, text in SqlHighlighter().split_segments(sql)) == reveal_controls(sql)


def test_a_quote_in_a_dollar_quoted_body_does_not_color_the_next_statement():
    segments = SqlHighlighter().split_segments("select $$it's$$; drop table t; select $$'$$")
    assert ("keyword", "drop") in segments


def test_sql_past_the_limit_of_a_page_is_whole_and_plain():
    highlighter, sql = SqlHighlighter(), "-- " + "x" * (MAX_HIGHLIGHTED_LENGTH // 2)
    assert highlighter.split_segments(sql) == [("comment", sql)]
    assert highlighter.split_segments(sql) == [(None, sql)]
