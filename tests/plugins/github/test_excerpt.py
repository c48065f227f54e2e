from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.plugin import json_bytes
from offlocal_github.excerpt import extract_failure_excerpt, split_log_lines
from offlocal_github.truncation import truncate_to_bytes

EXIT = "##[error]Process completed with exit code 1."


def build_filler_lines(count):
    return [f"ok {number}" for number in range(count)]


def test_timestamps_and_byte_order_marks_are_stripped():
    log = "\ufeff2026-01-12T09:30:00.1234567Z one\r\n2026-01-12T09:30:01.0000000Z   two\r\nthree\r\n"
    assert split_log_lines(log) == ["one", "  two", "three"]


def test_only_the_failed_step_is_shown():
    passed = ["##[group]Run npm ci", "npm warn error-ex is deprecated"]
    failed = ["##[group]Run npm test", "##[endgroup]", "boom", EXIT]
    log = [*passed, *failed, "Post job cleanup.", *build_filler_lines(200)]
    assert extract_failure_excerpt(log, 80, 9000) == f"Run npm test\nboom\n{EXIT}"


def test_a_cause_far_above_the_end_is_kept_with_what_follows_it():
    log = [
        "##[group]Run make",
        *build_filler_lines(500),
        "TypeError: x is undefined",
        "  at a.js:1",
        *build_filler_lines(5000),
        EXIT,
    ]
    excerpt = extract_failure_excerpt(log, 30, 9000)
    assert "[500 lines left out]\nTypeError: x is undefined\n  at a.js:1\n" in excerpt
    assert excerpt.endswith(f"ok 4999\n{EXIT}")


def test_each_failed_step_is_shown():
    log = [
        "##[group]Run lint",
        "bad style",
        EXIT,
        "##[group]Run test",
        *build_filler_lines(500),
        "bad sum",
        EXIT,
    ]
    assert {"bad style", "bad sum"} <= set(extract_failure_excerpt(log, 10, 9000).split("\n"))


def test_without_a_marked_error_the_end_is_shown():
    assert extract_failure_excerpt(build_filler_lines(100), 2, 9000) == "ok 98\nok 99"


LINES = (
    st.sampled_from(["##[group]Run x", "##[endgroup]", "##[error]e", "error: x", "", '"' * 900]) | st.text()
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(LINES, max_size=60), st.integers(1, 50), st.integers(200, 3000))
def test_an_excerpt_fits_and_keeps_the_last_error(lines, max_lines, byte_budget):
    excerpt = extract_failure_excerpt([*lines, EXIT], max_lines, byte_budget)
    assert json_bytes(excerpt) <= byte_budget
    assert excerpt.endswith(EXIT)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(min_size=1), st.integers(10, 60))
def test_a_window_fits_and_always_advances(text, byte_budget):
    excerpt = truncate_to_bytes(text, byte_budget)
    assert excerpt
    assert text.startswith(excerpt)
    assert json_bytes(excerpt) <= byte_budget
