import os

import pytest

from tests.core.http import servers


@pytest.fixture(autouse=True)
def clear_network_variables(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)
    # Without any proxy variable, macOS and Windows would supply the system's proxy.
    monkeypatch.setenv("NO_PROXY", "unused.invalid")


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """A TLS server whose certificate is trusted. `handler` decides how it responds."""
    context = servers.write_self_signed_certificate(tmp_path / "origin.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "origin.pem"))

    def handle_connection(connection):
        with context.wrap_socket(connection, server_side=True) as tls_connection:
            server.handler(tls_connection)

    with servers.run_server(handle_connection) as server:
        server.url, server.handler = f"https://{server.address}/", servers.respond_ok
        yield server
