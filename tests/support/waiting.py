"""Poll for a condition."""

import time


def wait_until(condition, timeout_seconds=90):
    """Return the first truthy result of `condition()`."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"the condition was still false after {timeout_seconds} s"
        time.sleep(0.01)
    return value
