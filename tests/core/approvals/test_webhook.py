import json
import queue
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import anyio
import pytest

from offlocal.approvals import webhook
from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.settings import Settings
from offlocal.tools import call_tool, create_application
from tests.core.server.http.server_process import build_environ
from tests.support.waiting import wait_until

RULE = {"effect": "allow", "match": {}, "description": "<!channel> private words"}


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            server.received.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            server.answering.wait(60)
            self.send_response(server.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.received, server.answering, server.status = queue.Queue(), threading.Event(), 200
        server.url = f"http://127.0.0.1:{server.server_port}/private-path"
        server.answering.set()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()


@pytest.fixture
def build_requester(tmp_path, request):
    def build_requester(url):
        environ = {"OFFLOCAL_WEBHOOK_URL": url, "OFFLOCAL_CONSOLE_URL": "https://console.example.com"}
        app = create_application(Settings.load(tmp_path / "home", {**environ, "OFFLOCAL_PLUGINS": "none"}))
        request.addfinalizer(app.close_database)
        agent = RequestContext(app, Principal("<!here>", requester="ci"))
        return lambda priority: anyio.run(
            call_tool, agent, "set_policy_rule", {**RULE, "priority": priority}
        )["approval_id"]

    return build_requester


def test_each_request_is_announced_once_by_names_alone(receiver, build_requester):
    request_approval = build_requester(receiver.url)
    first, _, second = request_approval(1), request_approval(1), request_approval(2)
    for request in (first, second):
        text = receiver.received.get(timeout=60)["text"]
        assert text.startswith("`ci` asks to run `set_policy_rule` in `all projects`.")
        assert f"https://console.example.com/approvals/{request}" in text
        assert "private" not in text
        assert "!" not in text


def test_a_stalled_webhook_delays_no_call(receiver, build_requester, monkeypatch, caplog):
    monkeypatch.setattr(webhook, "_MAX_QUEUE_SIZE", 1)
    receiver.answering.clear()
    request_approval = build_requester(receiver.url)
    request_approval(1)
    receiver.received.get(timeout=60)
    _, dropped = request_approval(2), request_approval(3)
    assert f"{dropped} was not announced" in caplog.text
    receiver.answering.set()
    receiver.received.get(timeout=60)


@pytest.mark.parametrize("usable", [True, False])
def test_a_failure_is_logged_without_the_url(receiver, build_requester, caplog, usable):
    caplog.set_level("INFO")
    receiver.status = 500
    request_approval = build_requester(receiver.url if usable else "private-path")
    for priority in (1, 2):
        request = request_approval(priority)
        wait_until(lambda request=request: f"{request} was not announced" in caplog.text)
    assert "private-path" not in caplog.text


def test_a_command_announces_before_it_exits(receiver, tmp_path):
    command = [
        sys.executable,
        "-m",
        "offlocal",
        "call",
        "set_policy_rule",
        "--json",
        "--args",
        json.dumps(RULE),
    ]
    environ = build_environ(tmp_path / "home", OFFLOCAL_WEBHOOK_URL=receiver.url)
    response = json.loads(subprocess.run(command, env=environ, capture_output=True).stdout)
    assert response["approval_id"] in receiver.received.get(timeout=60)["text"]
