from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from offlocal.diagnosis.errors import group_errors
from offlocal.diagnosis.trends import Trend
from offlocal.plugin import LogLine, LogSample
from offlocal.redaction import Redactor

END = datetime(2026, 3, 1, tzinfo=UTC)


def get_time(minutes_ago):
    return END - timedelta(minutes=minutes_ago)


def build_sample(ages, message="Error: order {n} was not saved", level="error", start=1440, end=0):
    lines = [
        LogLine(get_time(age), level, row)
        for index, age in enumerate(sorted(ages, reverse=True))
        for row in message.replace("{n}", str(index)).split("\n")
    ]
    return LogSample("app", lines, start=get_time(start), end=get_time(end))


@pytest.mark.parametrize(
    ("ages", "start", "trend", "began_minutes_ago"),
    [
        (range(1, 31), 1440, Trend.NEW, 30),
        (range(5, 1440, 10), 1440, Trend.STEADY, 1435),
        ([*range(60, 1440, 60), *range(1, 31)], 1440, Trend.SURGING, 30),
        ([*range(5, 1440, 30), *range(600, 660)], 1440, Trend.STEADY, 1415),
        (range(1, 31), 30, Trend.UNKNOWN, 30),
    ],
)
def test_an_error_is_compared_with_its_baseline(ages, start, trend, began_minutes_ago):
    (group,) = group_errors([build_sample(ages, start=start)], Redactor())
    assert (group.trend, group.began_at, group.count) == (trend, get_time(began_minutes_ago), len(ages))


def test_an_unobserved_period_is_not_taken_for_silence():
    samples = [build_sample(range(1, 31), start=30), build_sample(range(1400, 1430), start=1430, end=1400)]
    (group,) = group_errors(samples, Redactor())
    assert group.trend == Trend.STEADY


def test_a_line_in_two_samples_counts_once():
    (group,) = group_errors([build_sample(range(1, 31)), build_sample(range(1, 11), start=10)], Redactor())
    assert (group.count, group.first_at, group.last_at) == (30, get_time(30), get_time(1))


@pytest.mark.parametrize(
    ("trace", "expected_text"),
    [
        (
            "TypeError: x is not a function\n    at f (/app/a.js:1:2) {\n  code: 1\n}",
            "TypeError: x is not a function",
        ),
        ('Traceback (most recent call last):\n  File "a.py", line 1\n    f()\nKeyError: 7', "KeyError: 7"),
        (
            "panic: closed channel\ngoroutine 1 [running]:\nmain.f()\n\t/app/a.go:3 +0x1",
            "panic: closed channel",
        ),
        ('{"level":50,"msg":"job","err":{"type":"Gone","message":"no bucket"}}', "job: Gone: no bucket"),
    ],
)
def test_a_trace_in_separate_rows_is_one_error(trace, expected_text):
    (group,) = group_errors([build_sample([3, 2, 1], trace)], Redactor())
    assert (group.text, group.count) == (expected_text, 3)


@pytest.mark.parametrize(
    "message",
    [
        "DeprecationWarning: the old client is not supported",
        'INFO:     10.0.0.1:1 - "GET /errors HTTP/1.1" 200 OK',
        "NotFoundError: Cannot GET /wp-login.php",
        "import finished with 0 errors",
    ],
)
def test_routine_output_on_stderr_is_no_error(message):
    assert not group_errors([build_sample(range(1, 31), message)], Redactor())


def test_a_secret_is_masked_before_its_line_is_truncated():
    secret = "correct-horse-battery-staple"
    (group,) = group_errors([build_sample([1], f"Error: {'x ' * 290}{secret}")], Redactor([secret]))
    assert "correct" not in group.text


def test_errors_that_differ_only_in_a_name_are_one():
    names = ["".join(letters) for letters in permutations("abcd")] + ["zed"]
    lines = [LogLine(get_time(1), "error", f"Error: cannot render avatar of {name}") for name in names]
    (group,) = group_errors([LogSample("app", lines, start=get_time(60), end=END)], Redactor())
    assert group.count == len(names)
