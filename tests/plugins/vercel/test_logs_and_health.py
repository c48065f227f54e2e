import json

import pytest

from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from tests.plugins.vercel.helpers import PREVIEW, check_health, stub_response


def get_lines(data):
    return [(line["level"], line["message"]) for line in data["logs"]]


def redeploy_staging(server, **arguments):
    deployment_id = server.data("create_vercel_deployment", environment="staging", **arguments)[
        "deployment_id"
    ]
    return server.hook("vercel", "offlocal_list_releases", "staging", release_id=deployment_id)[0].state


def test_both_shapes_of_build_event_are_read_and_keep_alives_skipped(server):
    events = [
        {"created": 1, "type": "stdout", "payload": {"text": "Cloning"}},
        {"type": "alive"},
        None,
        {"created": 2, "type": "stderr", "text": "npm warn deprecated"},
        {"created": 3, "type": "stdout", "text": "\x1b[31mError: no module\x1b[0m"},
        {"created": 4, "type": "stdout", "text": "error-page.js 2 kB"},
        {"created": 5, "type": "stderr", "text": "Slow", "level": "warning"},
        {"created": 6, "type": "stderr", "text": "Killed"},
    ]
    stub_response(server, "GET", "/events", events)
    data = server.data("get_vercel_deployment_logs", environment="staging", deployment_id=PREVIEW)
    assert get_lines(data) == [
        ("info", "Cloning"),
        ("warn", "npm warn deprecated"),
        ("error", "Error: no module"),
        ("info", "error-page.js 2 kB"),
        ("warn", "Slow"),
        ("error", "Killed"),
    ]


def test_no_deployment_is_a_limitation(server, state):
    del state.deployments[1]
    assert "no deployment" in server.data("get_vercel_logs", environment="staging")["limitation"]


def test_a_huge_line_gives_a_bounded_reply(server):
    stub_response(server, "GET", "/events", [{"created": 1, "type": "stderr", "text": "word " * 200_000}])
    reply = server.call("get_vercel_logs", environment="staging")
    assert reply["status"] == "ok"
    assert len(json.dumps(reply)) < 17_000


def test_runtime_logs_stop_at_the_limit_notice(server):
    rows = [
        {"rowId": "1", "level": "fatal", "message": "Boom", "requestPath": "/a", "responseStatusCode": 500},
        {"rowId": "", "level": "error", "source": "delimiter", "message": "Exceeded"},
        {"rowId": "2", "level": "info", "message": "Later"},
    ]
    stub_response(server, "GET", "/runtime-logs", "\n\n".join(map(json.dumps, rows)).encode())
    data = server.data("get_vercel_runtime_logs", environment="staging")
    assert get_lines(data) == [("error", "/a 500 Boom")]
    assert "reached its limit" in data["limitation"]


def test_a_healthy_project_has_no_finding(server):
    health = check_health(server)
    assert (health.findings, health.errors, health.unread) == ([], [], [])


def test_the_missing_variable_fails_builds_until_it_is_set(server):
    server.parts["vercel"].faults["missing_variable"].plant()
    assert "DATABASE_URL" in str(check_health(server).findings[0].log)
    staging, production = (
        set(server.hook("vercel", "offlocal_list_names", item, inventory="variables"))
        for item in ("staging", "production")
    )
    assert production - staging == {"DATABASE_URL"}
    assert redeploy_staging(server) == "failed"
    server.data("set_vercel_env_var", environment="staging", key="DATABASE_URL", value="postgres://db/qa")
    assert redeploy_staging(server) == "ready"
    assert check_health(server).findings == []


def test_a_broken_commit_fails_builds_until_another_is_deployed(server, state):
    server.parts["vercel"].faults["build_failed"].plant()
    state.deploy(None, "staging", GOOD_COMMIT)["readyState"] = "CANCELED"
    [finding] = check_health(server).findings
    assert finding.kind == "build_failed"
    assert "emial" in str(finding.log)
    assert "emial" in str(server.data(finding.next_action, environment="staging", **finding.next_arguments))
    releases = server.hook("vercel", "offlocal_list_releases", "staging", release_id=None)
    assert [(item.state, item.commit) for item in releases[1:]] == [
        ("failed", NEW_COMMIT),
        ("ready", GOOD_COMMIT),
    ]
    assert redeploy_staging(server) == "failed"
    assert redeploy_staging(server, deployment_id=PREVIEW) == "ready"


@pytest.mark.parametrize(
    ("project", "deployment", "kind"),
    [
        ({"paused": True}, {}, "project_paused"),
        ({}, {"readyState": "BLOCKED"}, "deployment_blocked"),
        ({}, {"aliasError": {"code": "x", "message": "No certificate"}}, "alias_failed"),
    ],
)
def test_other_problems_are_found(server, state, project, deployment, kind):
    state.project.update(project)
    state.deployments[1].update(deployment)
    assert [finding.kind for finding in check_health(server).findings] == [kind]


def test_a_failed_build_is_found_even_if_its_log_cannot_be_read(server, state):
    state.break_build()
    stub_response(server, "GET", "/events", {"error": {"message": "Gone"}}, 404)
    health = check_health(server)
    assert "exited with 1" in health.findings[0].evidence[0]
    assert health.unread[0].startswith("build log")


def test_the_scenes_play_as_announced_and_repair_staging(server, state):
    part = server.parts["vercel"]
    part.faults["missing_variable"].plant()
    replies = [server.call(scene.step.action, **scene.step.resolve({})) for scene in part.scenes]
    assert [reply["status"] for reply in replies] == ["ok", "ok", "ok", "approval_required"]
    assert "DATABASE_URL" in str(replies[0]["data"]["logs"])
    assert (state.deployments[0]["target"], state.deployments[0]["readyState"]) == (None, "READY")


@pytest.mark.parametrize("fault", ["missing_variable", "build_failed"])
def test_a_diagnosis_puts_the_planted_fault_first(server, fault):
    fault_definition = server.parts["vercel"].faults[fault]
    fault_definition.plant()
    reply = server.call("diagnose_environment", environment="staging")
    assert reply.get("data", reply)["findings"][0]["kind"] == fault_definition.finding
