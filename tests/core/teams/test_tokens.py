import json
from datetime import timedelta

import pytest
from click.testing import CliRunner

from offlocal.approvals.service import ApprovalService
from offlocal.auth.tokens import authenticate_token, build_principal
from offlocal.cli import common
from offlocal.cli.main import offlocal
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.guard.refusals import submit_request
from offlocal.models.audit import AuditFilter
from offlocal.projects import projects
from offlocal.teams import tokens
from tests.support.stores import build_request


def create_token_context(admin, name, role="agent", limited_to=()):
    return RequestContext(
        admin.app, build_principal(tokens.create_token(admin, name, role, limited_to)[0], "test")
    )


@pytest.mark.parametrize("name", ["", "local", "Shared", "a b", "a\nb", "x" * 65, "taken", "TAKEN"])
def test_a_name_is_plain_and_its_own(sqlite_location, name):
    tokens.create_token(admin := sqlite_location.connect(), "taken")
    with pytest.raises(OfflocalError, match=r"name of a token|already"):
        tokens.create_token(admin, name)


def test_only_an_unlimited_admin_manages_tokens(sqlite_location):
    projects.create_project(admin := sqlite_location.connect(), "acme")
    for context in (
        create_token_context(admin, "a"),
        create_token_context(admin, "b", "approver"),
        create_token_context(admin, "c", "admin", ["acme"]),
    ):
        for operation in (
            tokens.list_tokens,
            lambda context: tokens.create_token(context, "d"),
            lambda context: tokens.revoke_token(context, "a"),
        ):
            with pytest.raises(OfflocalError, match="Ask an admin"):
                operation(context)
    assert len(tokens.list_tokens(create_token_context(admin, "d", "admin"))) == 4
    with pytest.raises(OfflocalError, match="Did you mean 'acme'"):
        tokens.create_token(admin, "e", "agent", ["acne"])


def test_an_approval_serves_only_its_requester(admin):
    mine, theirs = create_token_context(admin, "mine"), create_token_context(admin, "theirs")
    ApprovalService(admin).approve(
        submit_request(mine, build_request(mine, "ship")).approval_id, duration=timedelta(hours=1)
    )
    assert ApprovalService(mine).is_granted(build_request(mine, "ship"))
    assert not ApprovalService(theirs).is_granted(build_request(theirs, "ship"))


@pytest.mark.parametrize("revoked", ["ci", "lead"])
def test_revoking_either_side_closes_an_approval(admin, revoked):
    agent, approver = create_token_context(admin, "ci"), create_token_context(admin, "lead", "approver")
    ApprovalService(approver).approve(submit_request(agent, build_request(agent, "ship")).approval_id)
    tokens.revoke_token(admin, revoked)
    assert not ApprovalService(agent).is_granted(build_request(agent, "ship"))


def test_a_team_decides_on_the_command_line_with_its_own_tokens(postgres_location, monkeypatch):
    monkeypatch.setattr(common, "is_interactive", lambda: True)

    def run_command(token, *arguments):
        environ = {
            **postgres_location.environ,
            "OFFLOCAL_TOKEN": token,
            "OFFLOCAL_HOME": str(postgres_location.home),
            "OFFLOCAL_PLUGINS": "none",
        }
        result = CliRunner().invoke(offlocal, arguments, "y\n", environ)
        return result.stdout if result.exit_code == 0 else result.stderr

    requester_token, lead, agent = (
        run_command(None, "token", "create", name, "--role", role).strip()
        for name, role in [("asker", "admin"), ("lead", "approver"), ("ci", "agent")]
    )
    admin = postgres_location.connect()
    requester = RequestContext(
        admin.app, build_principal(authenticate_token(admin.app.database, requester_token), "test")
    )
    refusal = submit_request(requester, build_request(requester, "ship"))
    request = refusal.approval_id
    assert f"other than asker to run `offlocal approve {request}` with their own token" in refusal.next_step
    for verb in ("approve", "deny"):
        assert "Set OFFLOCAL_TOKEN" in run_command(None, verb, request)
        assert "wrong or revoked" in run_command(lead[:-1], verb, request)
        assert "ci may not" in run_command(agent, verb, request)
    assert "their own request" in run_command(requester_token, "approve", request)
    assert "lead may not" in run_command(lead, "token", "create", "mine", "--role", "admin")
    assert run_command(lead, "approve", request).strip().endswith("15m.")
    entry = admin.store.audit.list_entries(AuditFilter(), 1)[0]
    assert (entry.tool, entry.approved_by, entry.approved_via) == ("approve", "lead", "cli")
    assert "Revoked" in run_command(lead, "deny", request)
    assert "Revoked" in run_command(requester_token, "token", "revoke", "ci")
    listed = json.loads(run_command(requester_token, "token", "list", "--json"))["tokens"]
    assert [(token["name"], bool(token["revoked_at"])) for token in listed] == [
        ("asker", False),
        ("lead", False),
        ("ci", True),
    ]
    assert "(all)" in run_command(None, "token", "list")
