from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offlocal.diagnosis.causes import MAX_CAUSE_LINES, find_cause_lines

CASES = (Path(__file__).parent / "cases" / "build_logs.txt").read_text("utf-8").split("\n=== ")[1:]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.partition(" | ")[0])
def test_the_first_line_states_the_cause(case):
    header, *lines = case.splitlines()
    assert header.partition(" | ")[2] in find_cause_lines(lines)[0]


def test_the_source_location_is_included():
    lines = ["Failed to compile.", "./app/page.tsx:3:1", "Type error: 'x' is possibly 'null'."]
    assert find_cause_lines(lines) == [lines[2], lines[1]]


def test_the_root_cause_of_a_chain_is_included():
    lines = ["java.lang.IllegalStateException: Cannot load the context"]
    for bean in "abcdef":
        lines += [f"Caused by: org.acme.BeanException: cannot create {bean}", "\tat org.acme.A.b(A.java:1)"]
    lines.append("Caused by: java.net.UnknownHostException: db.internal")
    assert lines[-1] in find_cause_lines(lines)


def test_a_cause_early_in_a_long_log_is_found():
    lines = ["error: linker `cc` not found", *(f"copying file {index}" for index in range(5000))]
    assert find_cause_lines(lines)[0] == lines[0]


@given(st.lists(st.text() | st.sampled_from([line for case in CASES for line in case.splitlines()])))
def test_any_input_gives_a_few_nonempty_lines(lines):
    cause_lines = find_cause_lines(lines)
    assert len(cause_lines) <= MAX_CAUSE_LINES
    assert all(cause_lines)
