"""Locating the home directory and the data directory."""

import os

import pytest

from offlocal.utils.home import STORE_FILE, create_home, find_home, get_user_data_directory
from tests.support import box_provider
from tests.support.checkouts import create_checkout, run_git


@pytest.fixture
def checkout(tmp_path):
    directory = create_checkout(tmp_path / "code" / "main")
    (directory / "src").mkdir()
    return directory


def add_worktree(checkout):
    run_git(checkout, "worktree", "add", "-q", worktree := checkout.parents[1] / "tree")
    return worktree


def test_outside_a_checkout_it_is_the_users_data_directory(tmp_path):
    assert find_home(tmp_path) == get_user_data_directory()


def test_the_nearest_directory_overrides_the_checkouts_root(checkout):
    assert find_home(checkout / "src") == checkout / ".offlocal"
    (checkout / "src" / ".offlocal").mkdir()
    assert find_home(checkout / "src") == checkout / "src" / ".offlocal"


def test_a_worktree_shares_the_main_checkouts(checkout):
    worktree = add_worktree(checkout)
    assert find_home(worktree) == checkout / ".offlocal"
    (checkout.parent / ".offlocal").mkdir()
    assert find_home(worktree) == find_home(checkout) == checkout.parent / ".offlocal"


def test_a_committed_config_gives_a_worktree_no_store_of_its_own(checkout):
    create_home(checkout / ".offlocal")
    for name in ("config.yaml", STORE_FILE, "audit.log"):
        (checkout / ".offlocal" / name).touch()
    run_git(checkout, "add", ".")
    run_git(checkout, "commit", "-q", "-m", "Add the config")
    assert run_git(checkout, "ls-files").split() == [".offlocal/config.yaml"]
    worktree = add_worktree(checkout)
    assert find_home(worktree) == checkout / ".offlocal"
    (worktree / ".offlocal" / STORE_FILE).touch()
    assert find_home(worktree) == worktree / ".offlocal"


def test_a_submodule_is_a_checkout_of_its_own(checkout):
    (checkout / "src" / ".git").write_text("gitdir: ../.git/modules/src\n", encoding="utf-8")
    assert find_home(checkout / "src") == checkout / "src" / ".offlocal"


def test_starting_writes_nothing_and_the_first_change_is_private(guarded):
    server = guarded(box_provider.provider, sandbox=False)
    home = server.app.settings.home
    assert server.call("list_projects")["projects"] == server.call("list_audit_log")["entries"] == []
    assert not home.exists()
    server.call("create_project", name="Acme")
    if os.name != "nt":
        modes = [path.stat().st_mode & 0o777 for path in (home, home / STORE_FILE, home / "audit.log")]
        assert modes == [0o700, 0o600, 0o600]
