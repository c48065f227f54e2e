"""Approval in the client, in both eras."""

import mcp_types as types
import pytest

from offlocal.approvals.service import ApprovalService
from tests.support.stack import parse_reply

DEPLOY = ("create_vercel_deployment", {"environment": "production"})


async def call_deploy(client):
    return parse_reply(await client.call_tool(*DEPLOY))


def build_elicitation_callback(action, content, elicitations=None):
    async def answer(_, params):
        if elicitations is not None:
            elicitations.append(params)
        return types.ElicitResult(action=action, content=content)

    return answer


def test_true_runs_the_call_once_and_is_on_record(server, run_client):
    elicitations = []
    reply = run_client(
        call_deploy,
        elicitation_callback=build_elicitation_callback("accept", {"approve": True}, elicitations),
    )
    assert (reply["status"], len(server.changes), len(elicitations)) == ("ok", 1, 1)
    assert elicitations[0].message.startswith("create_vercel_deployment in acme-crm/production: ")
    assert len(elicitations[0].message.splitlines()) <= 3
    field = elicitations[0].requested_schema["properties"]["approve"]
    assert field["description"].startswith("project: acme-crm\nenvironment: production")
    assert field["default"] is False
    assert elicitations[0].requested_schema["properties"].keys() == {"approve"}
    assert server.audit()[0]["approvedVia"].startswith("prompt in ")
    assert server.call(DEPLOY[0], **DEPLOY[1])["status"] == "approval_required"


def test_false_denies(server, run_client):
    reply = run_client(
        call_deploy, elicitation_callback=build_elicitation_callback("accept", {"approve": False})
    )
    assert reply["status"] == "blocked"
    assert "denied" in reply["reason"]
    assert not server.changes
    assert not ApprovalService(server.person).list_open()


@pytest.mark.parametrize(
    ("action", "content"),
    [
        ("decline", None),
        ("cancel", None),
        ("decline", {"approve": True}),
        ("accept", None),
        ("accept", {}),
        ("accept", {"approve": "true"}),
        ("accept", {"approve": 1}),
    ],
)
def test_any_other_answer_leaves_it_pending(server, run_client, action, content):
    elicitations = []
    reply = run_client(
        call_deploy, elicitation_callback=build_elicitation_callback(action, content, elicitations)
    )
    assert (reply["status"], len(elicitations)) == ("approval_required", 1)
    assert [item.id for item in ApprovalService(server.person).list_open()] == [reply["approval_id"]]
    assert not server.changes


def test_a_client_that_cannot_ask_gets_the_command(run_client):
    reply = run_client(call_deploy)
    assert f"approve {reply['approval_id']} --home" in reply["suggested_next_step"]


def test_no_form_is_sent_when_elicitation_is_disabled(server, run_client):
    elicitations = []
    reply = run_client(
        call_deploy,
        allow_elicitation=False,
        elicitation_callback=build_elicitation_callback("accept", {"approve": True}, elicitations),
    )
    assert (reply["status"], elicitations, server.changes) == ("approval_required", [], [])


def test_a_block_is_never_offered(run_client):
    async def call_drop_table(client):
        return parse_reply(
            await client.call_tool("query_supabase", {"environment": "staging", "sql": "DROP TABLE t"})
        )

    elicitations = []
    assert (
        run_client(
            call_drop_table,
            elicitation_callback=build_elicitation_callback("accept", {"approve": True}, elicitations),
        )["status"]
        == "blocked"
    )
    assert not elicitations


@pytest.mark.parametrize("era", ["auto"])
def test_an_answer_counts_only_for_a_question_that_was_asked_and_only_once(server, run_client):
    approving_responses = {"approval": types.ElicitResult(action="accept", content={"approve": True})}

    async def script(client):
        def call(**options):
            return client.session.call_tool(*DEPLOY, allow_input_required=True, **options)

        for state in (None, "made-up"):
            input_required = await call(input_responses=approving_responses, request_state=state)
            assert isinstance(input_required, types.InputRequiredResult)
        assert not server.changes
        assert (
            parse_reply(
                await call(input_responses=approving_responses, request_state=input_required.request_state)
            )["status"]
            == "ok"
        )
        repeated = await call(input_responses=approving_responses, request_state=input_required.request_state)
        assert isinstance(repeated, types.InputRequiredResult)

    run_client(script, elicitation_callback=build_elicitation_callback("cancel", None))
    assert len(server.changes) == 1
