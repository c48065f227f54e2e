import pytest

from offlocal_repo import provider
from tests.plugins.repo.support import APP_SOURCE, ENVIRON, Checkout


@pytest.fixture
def repo(tmp_path):
    checkout = Checkout(tmp_path / "shop")
    checkout.commit({"src/app.py": APP_SOURCE, "README.md": "# Shop\n", ".gitignore": "build/\n"})
    return checkout


@pytest.fixture
def start_server(guarded, repo):
    def start(*others, **settings):
        environ = {**ENVIRON, "MCP_MODE": "test", **settings}
        return guarded(provider, *others, sandbox=False, environ=environ, checkout=repo.root)

    return start


@pytest.fixture
def server(start_server):
    return start_server()
