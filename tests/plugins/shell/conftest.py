import pytest

from tests.plugins.shell.checkout import Checkout, create_template_home


@pytest.fixture(scope="session")
def template_home(tmp_path_factory):
    return create_template_home(tmp_path_factory.mktemp("template"))


@pytest.fixture(scope="session")
def cache_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def checkout(tmp_path, template_home, cache_directory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache_directory))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    return Checkout(tmp_path.resolve(), template_home)
