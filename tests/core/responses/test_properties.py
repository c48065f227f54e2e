"""Truncation, on generated input."""

import json
import re

from hypothesis import given
from hypothesis import strategies as st

from offlocal.plugin import LogLine, LogQuery, Logs
from offlocal.redaction import Redactor
from offlocal.responses import build_ok_response, encode_json, format_logs, truncate_data
from tests.support.strategies import long_text, seeded_settings, values

REDACTOR = Redactor()


long_lists = st.tuples(values, st.integers(0, 100)).map(lambda pair: [pair[0]] * pair[1])


@seeded_settings
@given(
    st.dictionaries(st.text(max_size=4) | long_text, values | long_lists, max_size=4), st.integers(1000, 4000)
)
def test_a_response_is_valid_json_within_the_limit_and_says_if_it_was_truncated(data, limit):
    response = build_ok_response({"data": data}, REDACTOR, limit)
    assert len(encode_json(response)) <= limit
    json.loads(encode_json(response), parse_constant=int)  # `int` refuses NaN and Infinity, as JSON does.
    assert "truncated" in response or encode_json(response["data"]) == encode_json(REDACTOR.data(data))


@seeded_settings
@given(long_text, st.integers(300, 3000), st.integers(1, 2))
def test_truncated_text_counts_what_is_missing(text, max_bytes, copies):
    truncated, _ = truncate_data({"texts": [text] * copies}, lambda data: data, max_bytes)
    for displayed in truncated["texts"]:
        prefix, omitted_count = re.fullmatch(
            r"(.*?)(?:… \[(\d+) more characters\])?", displayed, re.DOTALL
        ).groups()
        assert text.startswith(prefix)
        assert len(prefix) + int(omitted_count or 0) == len(text)


@seeded_settings
@given(
    st.lists(st.tuples(st.sampled_from(["info", "warn", "error"]), long_text), max_size=20),
    st.integers(600, 4000),
    st.integers(1, 20),
    long_text,
)
def test_logs_fit_and_errors_are_truncated_last(lines, max_bytes, limit, extra):
    numbered = [LogLine(0, level, f"{number} {text}") for number, (level, text) in enumerate(lines)]
    logs = Logs(LogQuery(limit=limit), numbered, resource={"url": extra}, limitation=extra)
    data, notice = format_logs(logs, REDACTOR, max_bytes)
    assert len(encode_json(data)) <= max_bytes
    displayed = [int(line["message"].split()[0]) for line in data["logs"]]
    assert displayed == sorted(displayed)
    assert notice or len(displayed) == len(lines)
    errors = {number for number, (level, _) in enumerate(lines) if level == "error"}
    assert errors <= set(displayed) or set(displayed) <= errors
