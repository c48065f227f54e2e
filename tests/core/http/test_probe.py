"""Probes go to loopback servers only. Name resolution is patched, and then nothing may connect."""

import asyncio
import socket

import pytest

from offlocal.http import probe
from tests.core.http.servers import (
    close_after_request,
    never_respond,
    respond_ok,
    respond_with_status,
    run_server,
)

HOST = "crm.example.com"


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setattr(probe, "getproxies", dict)
    monkeypatch.setattr("offlocal.http.network.getproxies", dict)


def send_probe(handle_connection, path="/"):
    with run_server(handle_connection) as server:
        origin = f"http://{server.address}"
        return asyncio.run(
            probe.send_probe(HOST, path, origin_override=origin, test_client=None)
        ), server.connection_count


def test_the_request_names_the_site_and_encodes_the_path():
    requests = []

    def record_request(connection):
        requests.append(connection.recv(65536, socket.MSG_PEEK).decode())
        respond_ok(connection)

    result, _ = send_probe(record_request, "/größe?a=b c")
    assert result.status == 200
    assert requests[0].startswith(f"GET /gr%C3%B6%C3%9Fe?a=b%20c HTTP/1.1\r\nHost: {HOST}\r\n")


def test_a_redirect_on_the_same_host_is_followed():
    handlers = iter([respond_with_status(308, f"https://{HOST}/home"), respond_ok])
    result, connection_count = send_probe(lambda connection: next(handlers)(connection))
    assert (result.status, connection_count) == (200, 2)


def test_a_redirect_to_another_host_is_not_followed():
    with run_server(respond_ok) as other_server:
        location = f"http://{other_server.address.replace('127.0.0.1', 'localhost')}/"
        result, _ = send_probe(respond_with_status(302, location))
    assert (result.status, result.redirect_host, other_server.connection_count) == (302, "localhost", 0)


def test_a_redirect_loop_ends():
    result, connection_count = send_probe(respond_with_status(302, "/"))
    assert (result.status, connection_count) == (302, 6)


@pytest.mark.parametrize(("handler", "timed_out"), [(never_respond, True), (close_after_request, False)])
def test_a_missing_response_is_a_result(monkeypatch, handler, timed_out):
    monkeypatch.setattr(probe, "PROBE_TIMEOUT_SECONDS", 0.3 if timed_out else 8)
    result, _ = send_probe(handler)
    assert (result.status, result.timed_out, bool(result.error)) == (None, timed_out, True)


@pytest.mark.parametrize(
    "addresses",
    [
        ["127.0.0.1"],
        ["10.0.0.5"],
        ["169.254.0.9"],
        ["fd00::1"],
        ["::ffff:10.0.0.5"],
        ["192.0.0.9", "10.0.0.5"],
    ],
)
def test_a_name_with_a_private_address_is_refused(monkeypatch, addresses):
    async def resolve_name(*_, **__):
        return [(0, 0, 0, "", (address, 443)) for address in addresses]

    monkeypatch.setattr(probe.anyio, "getaddrinfo", resolve_name)
    monkeypatch.setattr(probe, "_follow_redirects", lambda *_: pytest.fail("a request was about to be sent"))
    result = asyncio.run(probe.send_probe(HOST, "/", origin_override=None, test_client=None))
    assert "resolves to a private address" in result.error
