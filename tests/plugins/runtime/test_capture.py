"""Output becomes lines and grouped errors."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal_runtime.app_state import AppState
from offlocal_runtime.capture.formats import detect_level
from offlocal_runtime.capture.output import OutputParser
from offlocal_runtime.capture.recorder import MAX_GROUPS, MAX_LINES, MAX_TEXT_LENGTH, Recorder
from offlocal_runtime.server.handlers import RequestHandlers
from tests.plugins.runtime.support import build_fake_key, get_messages

NODE_TRACE = """\
TypeError: Cannot read properties of undefined (reading 'id')
    at parse (/srv/node_modules/lib/index.js:1:2)
    at async total (file:///srv/cart.js:12:7)
    at Layer.handle (/srv/node_modules/router/layer.js:152:17)
    at node:internal/process/task_queues:95:5 {
  code: 'E_CART'
}
"""
PYTHON_TRACE = """\
Traceback (most recent call last):
  File "/venv/site-packages/web/app.py", line 9, in call
    return view()
  File "/srv/cart.py", line 4, in total
    return prices["mug"]
           ~~~~~~^^^^^^^
KeyError: 'mug'
"""


def capture_output(*chunks):
    state = AppState()
    output = OutputParser(state.recorder)
    for chunk in chunks:
        output.feed(chunk)
    return RequestHandlers(state, "")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("trace", "where"), [(NODE_TRACE, "/srv/cart.js:12"), (PYTHON_TRACE, "/srv/cart.py:4")]
)
def test_a_trace_is_one_line_and_repeats_are_one_error(trace, where, line_end):
    handlers = capture_output(f"ready\n{trace}{trace}done\n".replace("\n", line_end))
    [error] = handlers.get_errors()["errors"]
    assert (error["count"], error["where"]) == (2, where)
    assert "... 1 in libraries" in error["stack"] or "... 2 in libraries" in error["stack"]
    assert get_messages(handlers.get_logs()) == ["ready", error["message"], error["message"], "done"]


def test_frames_belong_to_a_title_of_several_lines():
    text = (
        "PrismaClientKnownRequestError:\nInvalid invocation\n\nUnique constraint\n    at f (/srv/a.js:1:1)\n"
    )
    [error] = capture_output(text).get_errors()["errors"]
    assert error["message"].startswith("PrismaClient")
    assert "Unique constraint" in error["stack"]


def test_lines_after_an_error_without_frames_stay_lines():
    logs = capture_output("Error: no cache\nlistening\n").get_logs()["logs"]
    assert [(line["level"], line["message"]) for line in logs] == [
        ("error", "Error: no cache"),
        ("info", "listening"),
    ]


@pytest.mark.parametrize(
    ("line", "level"),
    [
        ("INFO:     GET /error 200", "info"),
        ("GET /ERROR 200", "info"),
        ("Found 0 errors.", "info"),
        ("2027-01-05 12:00:00 | WARNING | slow", "warn"),
        ("2027-01-05T12:00:00Z error: refused", "error"),
        ("time=1 level=debug msg=x", "debug"),
        ("[error    ] failed", "error"),
        ("npm error code 1", "error"),
        ("panic: nil map", "error"),
        ("(node:1) DeprecationWarning: old", "warn"),
        ("java.lang.IllegalStateException: closed", "error"),
    ],
)
def test_levels(line, level):
    assert detect_level(line) == level


def test_errors_without_a_stack_are_grouped_whatever_their_ids():
    handlers = capture_output("ERROR order 17 failed\nERROR order 9f3a failed\nERROR mail bounced\n")
    assert [error["count"] for error in handlers.get_errors()["errors"]] == [1, 2]


def test_filters_by_level_text_and_time():
    state = AppState()
    for timestamp, level in enumerate(["error", "debug", "warn", "error", "error"], 1):
        state.recorder.record_line(
            level, f"Cart {timestamp}" if timestamp != 4 else "other", timestamp=timestamp
        )
    since, until = (datetime.fromtimestamp(timestamp, UTC) for timestamp in (2, 4))
    assert get_messages(RequestHandlers(state, "").get_logs("warn", "cart", since, until)) == ["Cart 3"]


def test_a_search_does_not_match_redacted_text():
    handlers = capture_output(f"charging with {build_fake_key()}\n")
    assert get_messages(handlers.get_logs()) == ["charging with [REDACTED]"]
    assert handlers.get_logs(text=build_fake_key()[:12])["logs"] == []


@pytest.mark.parametrize("remaining_length", range(5, 40, 6))
def test_truncation_leaves_no_part_of_a_secret(remaining_length):
    [message] = get_messages(
        capture_output(
            f"{'a' * (MAX_TEXT_LENGTH - remaining_length)} redis://app:{'hunter2' * 5}@cache\n"
        ).get_logs()
    )
    assert message.endswith("a [cut]")


def test_memory_is_bounded():
    recorder = Recorder()
    for number in range(MAX_LINES + 50):
        recorder.record_line("error", "".join(chr(ord("g") + int(digit)) for digit in str(number)))
    assert (len(recorder.get_lines()), len(recorder.get_errors())) == (MAX_LINES, MAX_GROUPS)
    long_line_handlers = capture_output(*["word " * 10_000] * 100, "\nnext\n")
    assert [
        len(message) <= MAX_TEXT_LENGTH + 6 for message in get_messages(long_line_handlers.get_logs())
    ] == [
        True,
        True,
    ]


json_values = st.recursive(
    st.none() | st.integers() | st.text(max_size=8), lambda inner: st.lists(inner, max_size=2)
)
records = st.dictionaries(st.sampled_from(["level", "msg", "err", "stack", "time"]), json_values).map(
    json.dumps
)
line_strategy = (
    st.sampled_from([*NODE_TRACE.splitlines(), *PYTHON_TRACE.splitlines(), "\r", "\x1b[31m"])
    | st.text(max_size=20)
    | records
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(line_strategy, max_size=12), st.integers(1, 40))
def test_the_result_does_not_depend_on_how_output_is_chunked(lines, size):
    text = "\n".join(lines) + "\n"
    unchunked = capture_output(text)
    chunked = capture_output(*(text[start : start + size] for start in range(0, len(text), size)))
    assert get_messages(unchunked.get_logs()) == get_messages(chunked.get_logs())
    assert len(unchunked.get_errors()["errors"]) == len(chunked.get_errors()["errors"])


def test_a_default_password_does_not_mask_ordinary_words():
    state = AppState()
    state.variables = {"POSTGRES_PASSWORD": "postgres", "DB_PASSWORD": "app", "MAIL_PASSWORD": "hunter2"}
    state.recorder.record_line("info", "/app/main.py reached postgres, not hunter2")
    assert get_messages(RequestHandlers(state, "").get_logs()) == [
        "/app/main.py reached postgres, not [REDACTED]"
    ]


def test_an_exception_group_keeps_the_apps_frames_and_the_cause():
    def read_cart():
        return json.loads("{")

    state = AppState()
    try:
        read_cart()
    except ValueError as cause:
        state.recorder.record_exception(ExceptionGroup("tasks", [cause]), "")
    [error] = RequestHandlers(state, "").get_errors()["errors"]
    assert error["where"].startswith(__file__)
    assert all(part in error["stack"] for part in ("in read_cart", "2 in libraries", "JSONDecodeError"))
