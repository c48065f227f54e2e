"""Connection reuse against a TLS server on loopback that closes or silently drops idle connections."""

import asyncio
import socket
import threading
import time
from types import SimpleNamespace

import pytest

from offlocal.errors import ProviderError
from offlocal.http import pool
from offlocal.http.options import ReadOptions
from offlocal.http.transport import HttpTransport
from tests.core.http import servers


class KeepAliveClient:
    """Sends requests to `origin`, with a clock that the test advances."""

    def __init__(self, origin, runner):
        self.origin, self.clock, self.answered_methods = origin, 0.0, []
        self.closed_connections = threading.Semaphore(0)
        self._runner, self._transport, self._drop_handlers = runner, HttpTransport(), {}
        origin.handler = self._answer_requests

    def send(self, method, *, is_write=False, count=1):
        options = ReadOptions(timeout_seconds=20, is_write=is_write)

        async def send_concurrently():
            requests = [
                self._transport.send_request("Box", method, self.origin.url, {}, options)
                for _ in range(count)
            ]
            assert {response.status for response in await asyncio.gather(*requests)} == {200}

        self._runner.run(send_concurrently())

    def drop_connections(self, handler):
        """`handler` takes over each open connection when its next request arrives."""
        self._drop_handlers.update(dict.fromkeys(self._drop_handlers, handler))

    def shut_down_connections(self):
        for connection in list(self._drop_handlers):
            socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def close(self):
        self._runner.run(self._transport.close())

    def _answer_requests(self, connection):
        self._drop_handlers[connection] = None
        try:
            while request := connection.recv(65536):
                if handler := self._drop_handlers[connection]:
                    return handler(connection)
                self.answered_methods.append(request.split()[0].decode())
                connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}")
        finally:
            self.closed_connections.release()


@pytest.fixture
def client(origin, monkeypatch):
    with asyncio.Runner() as runner:
        client = KeepAliveClient(origin, runner)
        monkeypatch.setattr(pool, "time", SimpleNamespace(time=lambda: client.clock))
        yield client
        client.close()


@pytest.fixture
def short_hedge_delay(monkeypatch):
    monkeypatch.setattr(pool, "GET_HEDGE_DELAY_SECONDS", 0.05)
    monkeypatch.setattr(pool, "QUERY_HEDGE_DELAY_SECONDS", 0.05)


def close_connection(_connection):
    pass


@pytest.mark.parametrize(
    ("is_write", "idle_seconds", "expected_connection_count"),
    [(False, 8, 1), (False, 290, 1), (False, 310, 2), (True, 0.1, 1), (True, 1, 2), (True, -3600, 2)],
)
def test_reuse_depends_on_idle_time(client, is_write, idle_seconds, expected_connection_count):
    client.send("GET")
    client.clock += idle_seconds
    client.send("POST", is_write=is_write)
    assert client.origin.connection_count == expected_connection_count
    assert client.answered_methods == ["GET", "POST"]


@pytest.mark.parametrize("is_write", [False, True])
@pytest.mark.parametrize("idle_seconds", [0, 8])
def test_connection_closed_while_idle_is_replaced(client, is_write, idle_seconds):
    client.send("GET")
    client.shut_down_connections()
    assert client.closed_connections.acquire(timeout=20)
    client.clock += idle_seconds
    client.send("POST", is_write=is_write)
    assert client.answered_methods == ["GET", "POST"]


@pytest.mark.usefixtures("short_hedge_delay")
@pytest.mark.parametrize("handler", [close_connection, servers.never_respond])
@pytest.mark.parametrize(("method", "is_write"), [("GET", False), ("POST", False), ("POST", True)])
def test_connection_dropped_without_notice_fails_no_request(client, handler, method, is_write):
    client.send("GET", count=3)
    client.drop_connections(handler)
    client.clock += 5
    client.send(method, is_write=is_write)
    assert client.answered_methods[3:] == [method]


@pytest.mark.usefixtures("short_hedge_delay")
def test_silent_drop_closes_the_other_idle_connections(client):
    client.send("GET", count=3)
    client.drop_connections(servers.never_respond)
    client.clock += 8
    client.send("GET")
    assert all(client.closed_connections.acquire(timeout=20) for _ in range(3))


@pytest.mark.usefixtures("short_hedge_delay")
def test_slow_read_succeeds_though_its_repetition_fails(client):
    repetition_failed = threading.Event()

    def respond_after_repetition(connection):
        repetition_failed.wait(20)
        time.sleep(0.05)
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")

    client.send("GET")
    client.drop_connections(respond_after_repetition)
    client.origin.handler = lambda _: repetition_failed.set()
    client.clock += 8
    client.send("GET")
    assert client.origin.connection_count == 2


def test_read_fails_if_both_connections_fail(client):
    client.send("GET")
    client.drop_connections(close_connection)
    client.origin.handler = servers.close_after_request
    client.clock += 8
    with pytest.raises(ProviderError, match="broke before the response ended"):
        client.send("GET")


def test_write_that_was_sent_is_never_repeated(client):
    client.send("GET")
    client.drop_connections(close_connection)
    with pytest.raises(ProviderError) as raised:
        client.send("POST", is_write=True)
    assert raised.value.in_doubt
    assert client.origin.connection_count == 1


@pytest.mark.parametrize(
    ("scheme", "handler"), [(None, None), ("http", servers.proxy_connect), ("socks5", servers.proxy_socks5)]
)
def test_reused_connection_has_tcp_keepalive(client, monkeypatch, scheme, handler):
    sockets, enable_tcp_keepalive = [], pool._enable_tcp_keepalive
    monkeypatch.setattr(pool, "_enable_tcp_keepalive", lambda s: sockets.append(s) or enable_tcp_keepalive(s))
    with servers.run_server(handler) as proxy:
        if scheme:
            monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
        client.send("GET")
        client.clock += 8
        client.send("GET")
        [tcp_socket] = sockets
        assert tcp_socket.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert client.origin.connection_count == 1
        client.close()
