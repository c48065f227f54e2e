from dataclasses import replace

import pytest

from offlocal.plugin import Call, now
from tests.plugins.github.helpers import call_staging, get_data, get_requests

FEATURE = "feature/export"


@pytest.fixture
def set_branches(server, monkeypatch):
    """Set the three sources of a branch for every call in staging."""
    initialize_call = Call.__init__

    def set_branches(requested=None, mapping=None, environment=None):
        def initialize_with_branches(call, *args, **kwargs):
            initialize_call(call, *args, **kwargs)
            object.__setattr__(call, "branch", requested)
            object.__setattr__(call, "environment", replace(call.environment, branch=environment))

        server.map("github", "staging", {"repo": "acme/crm", "branch": mapping}, kind="staging")
        monkeypatch.setattr(Call, "__init__", initialize_with_branches)

    return set_branches


@pytest.mark.parametrize(
    ("branches", "expected"),
    [
        ({"requested": FEATURE, "mapping": "main", "environment": "main"}, FEATURE),
        ({"mapping": FEATURE, "environment": "main"}, FEATURE),
        ({"environment": FEATURE}, FEATURE),
        ({}, "main"),
    ],
)
def test_reads_and_health_follow_the_branch_precedence(server, set_branches, branches, expected):
    set_branches(**branches)
    assert get_data(server, "get_github_repo_context")["branch"] == expected
    for action in (
        "get_github_repo_readme",
        "list_github_commits",
        "find_github_files",
        "list_github_checks",
    ):
        assert get_data(server, action).get("ref", "main") == expected
    health = server.hook("github", "offlocal_check_health", "staging", since=now())
    assert [finding.kind for finding in health.findings] == (["ci_failed"] if expected == FEATURE else [])


def test_a_requested_branch_cannot_name_another_repository(server, set_branches):
    set_branches(requested="other:main")
    assert "another repository" in call_staging(server, "compare_github_commits", base="main")["error"]
    assert get_requests(server) == []


def test_the_environments_branch_decides_which_workflows_it_may_start(server, set_branches):
    set_branches(environment=FEATURE)
    assert (
        call_staging(server, "dispatch_github_workflow", workflow="ci.yml", ref="main")["status"] == "blocked"
    )
