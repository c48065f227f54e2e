"""Arguments at and past their limits."""

import json
import time
import tracemalloc

from offlocal.tools.decoding import MAX_ARGUMENT_BYTES, MAX_ARGUMENT_VALUES

MAX_MEBIBYTES = 64


def build_nested_list(levels):
    value = 0
    for _ in range(levels):
        value = [value]
    return value


OVERSIZED_CASES = {
    # The arguments, and a part of the error message.
    "20 MiB of text": (lambda: {"text": "x" * 10 * MAX_ARGUMENT_BYTES}, "bytes"),
    "500,000 invalid items": (lambda: {"tags": [{}] * 500_000}, "values"),
    "the same as a string": (lambda: {"tags": json.dumps([{}] * 500_000)}, "values"),
    "100,000 keys": (lambda: {"options": dict.fromkeys(map(str, range(100_000)))}, "values"),
    "5,000 levels": (lambda: {"tags": build_nested_list(5000)}, "nesting"),
    "invalid, at the limit": (lambda: {"tags": [{}] * (MAX_ARGUMENT_VALUES - 2)}, "valid string"),
}


def assert_rejected_within_memory_limit(server, case):
    """The seconds until the refusal, and the peak of allocated MiB."""
    build, expected_message = OVERSIZED_CASES[case]
    arguments = build()
    tracemalloc.start()
    started_at = time.monotonic()
    reply = server.call("write_box", environment="staging", **arguments)
    seconds, peak = time.monotonic() - started_at, tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    assert expected_message in reply["error"], reply
    assert peak < MAX_MEBIBYTES, peak
    return seconds, peak
