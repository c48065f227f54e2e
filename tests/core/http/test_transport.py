import asyncio

import httpx2
import pytest

from offlocal.errors import ProviderError
from offlocal.http.errors import RequestNotSent
from offlocal.http.network import create_http_client, select_proxy
from offlocal.http.options import ReadOptions
from offlocal.http.transport import HttpTransport
from tests.core.http import servers

# httpcore leaves the socket of a failed SOCKS handshake to the garbage collector.
pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")


def send_write(url, headers=None, timeout_seconds=20, **arguments):
    async def send_and_close():
        transport, options = HttpTransport(), ReadOptions(timeout_seconds=timeout_seconds, is_write=True)
        try:
            return await transport.send_request("Box", "POST", url, headers or {}, options, **arguments)
        finally:
            await transport.close()

    return asyncio.run(send_and_close())


def assert_not_sent(message_pattern, *arguments, **keywords):
    with pytest.raises(RequestNotSent, match=message_pattern) as raised:
        send_write(*arguments, **keywords)
    assert not raised.value.in_doubt
    assert "hunter2" not in f"{raised.value} {raised.value.next_step}"
    return raised.value


@pytest.mark.parametrize(
    ("variable", "prefix", "handler"),
    [
        ("ALL_PROXY", "socks5://", servers.proxy_socks5),
        ("all_proxy", "socks5h://", servers.proxy_socks5),
        ("ALL_PROXY", "socks://", servers.proxy_socks5),
        ("HTTPS_PROXY", "http://", servers.proxy_connect),
        ("https_proxy", " ", servers.proxy_connect),
    ],
)
def test_requests_go_through_the_proxy(origin, monkeypatch, variable, prefix, handler):
    with servers.run_server(handler) as proxy:
        monkeypatch.setenv(variable, prefix + proxy.address)
        monkeypatch.setenv("NO_PROXY", "[::1],fe80::/10,<local>,::1")
        monkeypatch.setenv("HTTP_PROXY", "socks4://not-used-for-https")
        assert send_write(origin.url).status == 200
        with create_http_client(origin.url, httpx2.Client) as client:
            assert client.get(origin.url).status_code == 200
        assert proxy.connection_count == 2


@pytest.mark.parametrize(
    ("no_proxy", "url", "is_direct"),
    [
        ("[::1]", "http://[::1]:80", True),
        ("[::1]:81", "http://[::1]:81", True),
        ("[::1]:81", "http://[::1]:82", False),
        ("fe80::/10", "http://[fe80::2]", True),
        ("fe80::/10", "https://api.example.com", False),
        ("a, 10.0.0.0/8", "http://10.1.2.3", True),
        ("10.0.0.0/8", "http://11.1.2.3", False),
        ("a;*.example.com", "https://api.example.com", True),
        ("Example.com:443", "https://api.example.com", True),
        ("https://example.com/", "https://example.com", True),
        ("example.com", "https://notexample.com", False),
        ("a,*", "https://example.com", True),
        (",,.,[,/", "https://example.com", False),
    ],
)
def test_no_proxy_entries_select_a_direct_connection(no_proxy, url, is_direct):
    proxy = select_proxy(httpx2.URL(url), {"all": "http://proxy", "no": no_proxy})
    assert proxy == (None if is_direct else "http://proxy")


@pytest.mark.parametrize("scheme", ["http", "socks5"])
@pytest.mark.parametrize(
    "handler", [servers.close_after_request, servers.never_respond, servers.require_proxy_authentication]
)
def test_failed_proxy_handshake_is_not_sent(origin, monkeypatch, scheme, handler):
    with servers.run_server(handler) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://user:hunter2@{proxy.address}")
        assert_not_sent("Could not connect", origin.url, timeout_seconds=0.3)
    assert origin.connection_count == 0


@pytest.mark.parametrize(
    "proxy", ["socks4://user:hunter2@127.0.0.1", "http://user:hunter2@127.0.0.1:x", "http://"]
)
def test_invalid_proxy_names_its_variable(origin, monkeypatch, proxy):
    monkeypatch.setenv("HTTPS_PROXY", proxy)
    assert_not_sent("HTTPS_PROXY is not a valid", origin.url)


def test_untrusted_certificate_is_named_and_not_retried(origin, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    error = assert_not_sent("certificate .* is not trusted: self.signed", origin.url)
    assert "SSL_CERT_FILE" in error.next_step
    assert error.retry_after is None


def test_missing_certificate_file_is_named(origin, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    assert_not_sent("SSL_CERT_FILE=.*missing.pem", origin.url)


@pytest.mark.parametrize("token", ["hunter2\nx", "hunter2\u200b", "hunter2 "])
def test_invalid_header_is_not_sent(origin, token):
    assert_not_sent("invalid URL, header or body", origin.url, {"Authorization": token})


def test_invalid_url_or_body_is_not_sent(origin):
    assert_not_sent("invalid URL, header or body", "https://127.0.0.1:port/")
    assert_not_sent("invalid URL, header or body", origin.url, json=float("nan"))


@pytest.mark.parametrize(
    ("handler", "timeout_seconds"), [(servers.close_after_request, 20), (servers.never_respond, 2)]
)
def test_failure_after_sending_through_a_proxy_is_in_doubt(origin, monkeypatch, handler, timeout_seconds):
    origin.handler = handler
    with servers.run_server(servers.proxy_connect) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.address)
        with pytest.raises(ProviderError) as raised:
            send_write(origin.url, timeout_seconds=timeout_seconds)
    assert raised.value.in_doubt
