import pytest

from offlocal.server.http.options import TOKEN_FILE
from tests.core.server.http.database_api import run_database_api
from tests.core.server.http.server_process import MODERN, Client, run_http_server


@pytest.fixture(scope="package")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("http") / "home"


@pytest.fixture(scope="package")
def api(home):
    with run_database_api(home) as api:
        yield api


@pytest.fixture(scope="package")
def server(home, api):
    """Default settings, except for one allowed host and one allowed origin."""
    allow_lists = {"HTTP_ALLOWED_HOSTS": "mcp.example.com", "HTTP_ALLOWED_ORIGINS": "https://app.example.com"}
    with run_http_server(home, **api.variables, **allow_lists) as server:
        assert server.url
        yield server


@pytest.fixture(scope="package")
def token(home, server):
    return (home / TOKEN_FILE).read_text(encoding="utf-8").strip()


@pytest.fixture
def connect(server, token):
    clients = []

    def connect(secret=token, era=MODERN):
        clients.append(Client(server.url, secret, era))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()
