"""The thinnest MCP client, so that what is timed is the server."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, Self

import psutil


def build_node_command(script: str) -> list[str]:
    path = Path(__file__).parents[1] / "tests" / "node" / "node_modules" / script
    if not path.exists():
        raise FileNotFoundError(
            f"{script} is missing. Run: npm install --prefix tests/node --no-package-lock"
        )
    return ["node", str(path)]


class StdioClient:
    def __init__(self, command: Sequence[str], variables: Mapping[str, str], cwd: Path | None = None) -> None:
        pipe, environ = subprocess.PIPE, {**os.environ, **variables}
        self._server = subprocess.Popen(command, cwd=cwd, env=environ, stdin=pipe, stdout=pipe)
        self._ids = count()
        self._responses: dict[int | None, Any] = {}
        client_info = {"name": "benchmark", "version": "1"}
        self.send_request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client_info)
        self._send(method="notifications/initialized")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.communicate()

    def kill(self) -> None:
        self._server.kill()

    def send_request(self, method: str, **params: Any) -> Any:
        return self.wait_for_result(self.start_request(method, params))

    def start_request(self, method: str, params: Mapping[str, Any]) -> int:
        self._send(id=(request_id := next(self._ids)), method=method, params=params)
        return request_id

    def has_result(self, request_id: int) -> bool:
        return request_id in self._responses

    def wait_for_result(self, request_id: int) -> Any:
        assert self._server.stdout
        while request_id not in self._responses:
            message = json.loads(self._server.stdout.readline())
            self._responses[message.get("id")] = message
        message = self._responses.pop(request_id)
        assert "result" in message, message
        return message["result"]

    def call(self, tool: str, /, **arguments: Any) -> str:
        result = self.send_request("tools/call", name=tool, arguments=arguments)
        assert not result.get("isError"), result
        text: str = result["content"][0]["text"]
        return text

    def measure_tool_list_bytes(self) -> int:
        return len(json.dumps(self.send_request("tools/list")["tools"], separators=(",", ":")))

    def measure_memory_megabytes(self) -> float:
        return float(psutil.Process(self._server.pid).memory_info().rss / 2**20)

    def _send(self, **message: Any) -> None:
        assert self._server.stdin
        self._server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._server.stdin.flush()
