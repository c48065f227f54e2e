"""Where a person is told to decide a request."""

import os

from offlocal.utils.home import get_console_url_file
from offlocal.utils.times import now
from tests.support.calls import PRODUCTION


def test_a_refusal_links_to_the_console_while_one_runs(build_server, advance_clock):
    def get_console_link(server):
        advice = server.call("write_box", **PRODUCTION)["suggested_next_step"]
        return next(
            (word.partition("/approvals/")[0] for word in advice.split() if "/approvals/" in word), None
        )

    assert (
        get_console_link(build_server(OFFLOCAL_CONSOLE_URL="https://console.test/")) == "https://console.test"
    )
    server = build_server()
    advance_clock(seconds=0)
    advance_clock(microseconds=-now().microsecond)
    file = get_console_url_file(server.app.settings.home)
    file.write_text("http://127.0.0.1:1/\n", "utf-8")
    os.utime(file, (now().timestamp() - 14,) * 2)
    assert get_console_link(server) == "http://127.0.0.1:1"
    advance_clock(seconds=1)
    assert get_console_link(server) is None
    file.write_bytes(b"\xff")
    assert get_console_link(server) is None


def test_the_refusal_gives_the_whole_command(server):
    response = server.call("write_box", **PRODUCTION)
    assert f"approve {response['approval_id']} --home " in response["suggested_next_step"]
    assert response["reason"] == "Write x. Changes in production need approval by default."
