"""Calls to a provider that misbehaves, over real sockets. Each check asserts what must hold."""

import asyncio
import os
import time
import tracemalloc
from contextlib import closing, contextmanager, suppress
from unittest import mock

import anyio

from offlocal.http.transport import HttpTransport
from offlocal.testing import GuardedServer
from offlocal.tools import call_tool
from tests.faults.loopback import LoopbackApi, build_gzip_gibibyte
from tests.support import box_provider

MAX_MEBIBYTES = 200
FAULTS = {
    # By box id: a part of the error message, a write's status, and the number of writes applied.
    "hangs": ("did not answer within", "unknown", 1),
    "drops-before": ("broke before", "unknown", 0),
    "drops-after": ("broke before", "unknown", 1),
    "streams": ("did not answer within", "unknown", 1),
    "floods": ("more than 32 MiB", "unknown", 1),
    "floods-gzip": ("more than 32 MiB", "unknown", 1),
    "floods-gzip-twice": ("encoding", "unknown", 1),
    "redirects": ("redirected", "error", 0),
    "limits": ("14400 seconds", "error", 0),
}


def create_server(directory, url, timeout_seconds=15):
    environ = {
        "BOX_TOKEN": box_provider.TOKEN,
        "OFFLOCAL_BOX_API_URL": url,
        "OFFLOCAL_TIMEOUT_SECONDS": str(timeout_seconds),
    }
    server = GuardedServer(box_provider.provider, directory=directory, environ=environ, sandbox=False)
    with mock.patch.dict(os.environ, no_proxy="*"):
        server.app.transport = HttpTransport()
    return server


@contextmanager
def run_scenario(directory, *boxes, timeout_seconds=15):
    with (
        LoopbackApi() as other,
        LoopbackApi(other.url) as api,
        closing(create_server(directory, api.url, timeout_seconds)) as server,
    ):
        for box_id in boxes:
            server.map("box", box_id, {"id": box_id}, kind="development")
        yield server, api, other


def assert_fault_is_handled(directory, fault, hang_timeout_seconds):
    """The longest wait in seconds and the peak of allocated MiB, over a read, a write and its repeat."""
    timeout_seconds = hang_timeout_seconds if fault in ("hangs", "streams") else 15
    expected_message, write_status, write_count = FAULTS[fault]
    with run_scenario(directory, fault, "fine", timeout_seconds=timeout_seconds) as (server, api, other):
        server.data("read_box", environment="fine")
        build_gzip_gibibyte()
        tracemalloc.start()
        replies, durations = [], []
        for tool in ("read_box", "write_box", "write_box"):
            started_at = time.monotonic()
            replies.append(server.call(tool, environment=fault))
            durations.append(time.monotonic() - started_at)
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        repeat_status = "approval_required" if write_status == "unknown" else "error"
        assert [reply["status"] for reply in replies] == ["error", write_status, repeat_status], replies
        assert expected_message in str(replies[0]), replies
        assert (len(api.writes), other.authorizations) == (write_count, [])
        assert peak < MAX_MEBIBYTES, peak
        return max(durations), peak


def assert_hanging_calls_block_no_other(directory, count):
    """The seconds that a call takes while `count` others hang."""

    async def run(server, api):
        reads = [call_tool(server.agent, "read_box", {"environment": "hangs"}) for _ in range(count)]
        hanging = [asyncio.ensure_future(call) for call in reads]
        await _wait_until_async(lambda: len(api.authorizations) == count)
        started_at = time.monotonic()
        reply = await call_tool(server.agent, "read_box", {"environment": "fine"})
        elapsed_seconds = time.monotonic() - started_at
        assert (reply["status"], any(call.done() for call in hanging)) == ("ok", False)
        for call in hanging:
            call.cancel()
        await asyncio.wait(hanging)
        return elapsed_seconds

    with run_scenario(directory, "hangs", "fine", timeout_seconds=60) as (server, api, _):
        elapsed_seconds = server.run(run(server, api))
        assert (
            sum(entry.get("errorMessage") == "The call was cancelled." for entry in server.audit()) == count
        )
        return elapsed_seconds


def assert_cancelled_write_is_recorded(directory, *, cancel_task):
    """A client's cancellation lets a write finish. Cancelling its asyncio task leaves it unknown."""

    async def run(server, api):
        scope = anyio.CancelScope()

        async def write():
            with scope:
                await call_tool(server.agent, "write_box", {"environment": box_id})

        task = asyncio.ensure_future(write())
        await _wait_until_async(lambda: api.writes)
        (task if cancel_task else scope).cancel()
        with suppress(asyncio.CancelledError):
            await task

    box_id = "hangs" if cancel_task else "slow"
    with run_scenario(directory, box_id) as (server, api, _):
        server.run(run(server, api))
        result = server.audit()[0]["result"]
        assert (result, len(api.writes)) == ("unknown" if cancel_task else "success", 1)
        assert f'"result":"{result}"' in server.app.settings.audit_log.read_text("utf-8").splitlines()[-1]
        if cancel_task:
            assert server.call("write_box", environment=box_id)["status"] == "approval_required"
        return result


async def _wait_until_async(condition):
    for _ in range(4000):
        if condition():
            return
        await asyncio.sleep(0.005)
    raise AssertionError("The condition was still false after 20 s.")
