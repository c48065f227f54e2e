"""Reading the settings."""

from pathlib import Path

import pytest

from offlocal.errors import OfflocalError
from offlocal.settings import Settings


def test_the_option_overrides_the_variable(tmp_path):
    environ = {"OFFLOCAL_HOME": str(tmp_path / "b")}
    assert [Settings.load(home, environ).home.name for home in (tmp_path / "a", None)] == ["a", "b"]


@pytest.mark.parametrize("variable", ["OFFLOCAL_HOME", "AUDIT_LOG"])
def test_a_path_in_an_unknown_users_directory_is_explained(variable, monkeypatch):
    monkeypatch.setattr("os.path.expanduser", str)  # What it does with a name that it cannot find.
    with pytest.raises(OfflocalError, match="~nobody-here"):
        Settings.load(environ={variable: "~nobody-here/state"})


def test_a_removed_working_directory_is_explained(monkeypatch):
    def raise_not_found():
        raise FileNotFoundError(2, "No such file or directory")

    with monkeypatch.context() as patched, pytest.raises(OfflocalError, match="working directory"):
        patched.setattr(Path, "cwd", raise_not_found)
        Settings.load(environ={})
