"""A real `offlocal serve` on a free loopback port, and a plain client for it."""

import http.client
import json
import os
import re
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from tests.support.waiting import wait_until

MODERN, LEGACY = "2026-07-28", "2025-11-25"
SERVE_COMMAND = [sys.executable, "-m", "offlocal", "serve"]
_INHERITED = ("PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "TMP", "LANG")


def build_environ(home, **variables):
    """The server gets none of the developer's tokens, keyring or proxy settings."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    home_variables = dict.fromkeys(["HOME", "USERPROFILE"], str(home.parent))
    return {**inherited, **home_variables, "OFFLOCAL_HOME": str(home), "HTTP_PORT": "0", **variables}


class ServerProcess:
    def __init__(self, process, log_path):
        self.process, self._log_path, self._url = process, log_path, None

    @property
    def url(self):
        """Waits for the server, so that several can start at once."""

        def find_url():
            assert self.process.poll() is None, self.read_log()
            return re.search(r"Serving MCP at (\S+)\s", self.read_log())

        self._url = self._url or wait_until(find_url)[1]
        return self._url

    def read_log(self):
        return self._log_path.read_text(encoding="utf-8")


@contextmanager
def run_http_server(home, command=SERVE_COMMAND, **variables):
    with TemporaryDirectory() as directory:
        log_path = Path(directory) / "log"
        with log_path.open("wb") as output:
            process = subprocess.Popen(
                command, env=build_environ(home, **variables), cwd=home.parent, stdout=output, stderr=output
            )
        try:
            yield ServerProcess(process, log_path)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
            process.wait()


class Client:
    """One kept-alive connection. A legacy client has an MCP session after `initialize()`."""

    def __init__(self, url, token=None, era=MODERN):
        self._url, self._era = urlsplit(url), era
        self._connection = http.client.HTTPConnection(self._url.netloc, timeout=90)
        self.headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        if token:
            self.headers["Authorization"] = f"Bearer {token}"

    def close(self):
        self._connection.close()

    def request(self, method, body=None, headers=None, path=None):
        self._connection.request(method, path or self._url.path, body, {**self.headers, **(headers or {})})
        return self._connection.getresponse()

    def open_request(self, method, params=None, headers=None):
        """The response to one request, with its body still unread."""
        params, protocol_headers = dict(params or {}), {"MCP-Protocol-Version": self._era}
        if self._era == MODERN:
            params["_meta"] = {
                "io.modelcontextprotocol/protocolVersion": MODERN,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": {"name": "plain-client", "version": "1"},
            }
            protocol_headers["Mcp-Method"] = method
            if name := params.get("name") or params.get("uri"):
                protocol_headers["Mcp-Name"] = name
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        return self.request("POST", body, {**protocol_headers, **(headers or {})})

    def get_status(self, headers=None):
        with closing(self):
            return self.open_request("tools/list", headers=headers).status

    def send_request(self, method, params=None, headers=None):
        response = self.open_request(method, params, headers)
        text = response.read().decode()
        if response.status != 200:
            raise http.client.HTTPException(f"{response.status}: {text}")
        if session_id := response.getheader("Mcp-Session-Id"):
            self.headers["Mcp-Session-Id"] = session_id
        events = re.findall(r"^data: (.+)", text, re.MULTILINE)
        return json.loads(events[-1] if events else text)

    def initialize(self):
        client_info = {"name": "plain-client", "version": "1"}
        self.send_request(
            "initialize", {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": client_info}
        )
        self.request("POST", '{"jsonrpc":"2.0","method":"notifications/initialized"}').read()
        return self

    def call(self, tool, /, **arguments):
        result = self.send_request("tools/call", {"name": tool, "arguments": arguments})["result"]
        return json.loads(result["content"][0]["text"])
