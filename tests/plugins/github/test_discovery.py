import os
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal_github import provider
from offlocal_github.discovery import parse_remote_url
from offlocal_github.resource import Repository
from tests.plugins.github.helpers import FAKE_TOKEN
from tests.support.contracts import load_contract

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/acme/crm",
        "https://GitHub.com/acme/crm.git/",
        f"https://{FAKE_TOKEN}@github.com/acme/crm.git",
        f"https://user@example.com:{FAKE_TOKEN}@github.com:443/acme/crm.git",
        "git@github.com:acme/crm.git",
        "github.com:/acme/crm",
        "git@github.com-work:acme/crm.git",
        "ssh://git@github.com/acme/crm",
        "ssh://git@ssh.github.com:443/acme/crm.git",
        "git://github.com/acme/crm.git",
    ],
)
def test_forms_of_a_remote(url):
    assert parse_remote_url(url) == "acme/crm"


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/acme/crm.git",
        "https://github.com.example.com/acme/crm",
        "https://github.com@example.com/acme/crm",
        "https://example.com/github.com/acme/crm",
        f"https://github.com/acme/crm?token={FAKE_TOKEN}",
        "git@example.com:acme/crm.git",
        "https://github.com/acme",
        "../acme/crm",
        "C:/acme/crm",
    ],
)
def test_other_remotes_are_not_proposed(url):
    assert parse_remote_url(url) is None


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(), st.sampled_from(["https://{}@github.com/acme/crm", "{}@github.com:acme/crm.git"]))
def test_user_information_never_reaches_the_result(userinfo, url_template):
    assert parse_remote_url(url_template.format(userinfo)) in ("acme/crm", None)


def run_git(directory, *arguments):
    subprocess.run(["git", "-C", directory, *arguments], check=True, capture_output=True)


def find_linked(guarded, directory, **environ):
    server = guarded(provider, checkout=directory, environ={"PATH": os.environ["PATH"], **environ})
    candidates = server.hook("github", "offlocal_find_linked", "staging")
    assert server.exchanges == []
    return candidates


@pytest.fixture
def checkout(tmp_path):
    (directory := tmp_path / "checkout").mkdir()
    run_git(directory, "init")
    return directory


@needs_git
def test_origin_is_proposed_from_a_subdirectory_without_its_token(guarded, checkout):
    run_git(checkout, "remote", "add", "fork", "git@github.com:other/crm.git")
    run_git(checkout, "remote", "add", "origin", f"https://x:{FAKE_TOKEN}@github.com/acme/crm.git")
    run_git(checkout, "remote", "add", "same", "git@github.com:Acme/crm.git")
    (checkout / "web").mkdir()
    candidates = find_linked(guarded, checkout / "web")
    assert [(item.name, item.linked) for item in candidates] == [("acme/crm", True), ("other/crm", False)]
    assert Repository.model_validate(candidates[0].resource).full_name == "acme/crm"
    assert FAKE_TOKEN not in str(candidates)


@needs_git
def test_the_default_chosen_with_gh_wins_and_rewrites_apply(guarded, checkout):
    run_git(checkout, "remote", "add", "origin", "git@github.com:other/crm.git")
    run_git(checkout, "remote", "add", "upstream", "gh:acme/crm")
    run_git(checkout, "config", "url.https://github.com/.insteadOf", "gh:")
    run_git(checkout, "config", "remote.upstream.gh-resolved", "base")
    assert find_linked(guarded, checkout)[0].name == "acme/crm"


def test_an_enterprise_remote_needs_its_host_to_be_configured():
    assert parse_remote_url("git@git.example.com:acme/crm.git", "git.example.com") == "acme/crm"


def test_a_directory_outside_a_checkout_has_no_candidates(guarded, tmp_path):
    assert find_linked(guarded, tmp_path) == []


def test_the_token_lists_repositories(server):
    candidates = server.hook("github", "offlocal_discover_resources", "staging")
    assert [(item.resource, item.linked) for item in candidates] == [
        ({"owner": "acme", "repo": "crm"}, False)
    ]
    ((request, response),) = server.exchanges
    load_contract("github").assert_valid_request(request)
    load_contract("github").assert_valid_response(request, response)
