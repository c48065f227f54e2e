"""`offlocal-mcp`, killed by the operating system at CRASH_POINT, such as `after_send:2`."""

import os
import signal
from collections import Counter

from offlocal.change_sets.runner import ChangeSetRunner
from offlocal.guard import pipeline
from offlocal.server.main import main

_counts = Counter()


def pass_point(name):
    _counts[name] += 1
    if os.environ["CRASH_POINT"] == f"{name}:{_counts[name]}":
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


def add_crash_points():
    perform_call, advance_step, finish = (
        pipeline.perform_call,
        ChangeSetRunner._advance_step,
        ChangeSetRunner._finish,
    )

    async def perform_call_or_crash(call):
        if not call.intent:
            if "wait_for" in call.request.arguments:
                pass_point("verifying")
            return await perform_call(call)
        pass_point("before_send")
        result = await perform_call(call)
        pass_point("after_send")
        return result

    def crash_before(method):
        async def call_or_crash(*arguments):
            pass_point("boundary")
            return await method(*arguments)

        return call_or_crash

    pipeline.perform_call = perform_call_or_crash
    ChangeSetRunner._advance_step, ChangeSetRunner._finish = crash_before(advance_step), crash_before(finish)


if __name__ == "__main__":
    add_crash_points()
    main()
