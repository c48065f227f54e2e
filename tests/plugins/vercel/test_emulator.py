"""Flows against Vercel Labs' emulator, which we did not write."""

from datetime import timedelta
from uuid import uuid4

import httpx
import pytest

from offlocal.plugin import now
from offlocal_vercel import provider
from tests.plugins.vercel.helpers import assert_requests_match_contract


@pytest.fixture
def vercel(emulator):
    headers = {"Authorization": f"Bearer {emulator.token}"}
    with httpx.Client(base_url=emulator.url("vercel"), headers=headers, trust_env=False) as client:
        yield client


@pytest.fixture
def project(vercel):
    project = vercel.post("/v11/projects", json={"name": f"web-{uuid4().hex[:8]}"}).json()
    first = {"name": project["name"], "project": project["id"], "target": "production"}
    return {**project, "production": vercel.post("/v13/deployments", json=first).json()["id"]}


@pytest.fixture
def server(guarded, emulator, project, checkout):
    environ = {"VERCEL_TOKEN": emulator.token, "OFFLOCAL_VERCEL_API_URL": emulator.url("vercel")}
    server = guarded(provider, sandbox=False, environ=environ, checkout=checkout)
    server.map("vercel", "staging", {"projectId": project["name"]})
    server.map("vercel", "production", {"projectId": project["id"]}, kind="production")
    yield server
    assert_requests_match_contract(server)


def test_an_upload_is_listed_read_and_rebuilt_as_a_preview(server, project):
    first = server.data("upload_vercel_deployment", environment="staging")["deployment_id"]
    second = server.data("create_vercel_deployment", environment="staging")["deployment_id"]
    listed = server.data("get_vercel_deployments", environment="staging")["deployments"]
    assert {item["deployment_id"] for item in listed} == {first, second}
    status = server.data("get_vercel_deployment_status", environment="staging", deployment_id=second)
    assert (status["status"], status["target"]) == ("READY", "preview")
    assert server.data("get_vercel_logs", environment="staging")["logs"]
    reply = server.call("get_vercel_logs", environment="staging", deployment_id=project["production"])
    assert reply["status"] == "blocked"


def test_a_shared_variable_is_split_replaced_and_deleted(server, vercel, project):
    path = f"/v10/projects/{project['id']}/env"

    def read_stored_values():
        records = vercel.get(path, params={"decrypt": "true"}).json()["envs"]
        return {tuple(item["target"]): item["value"] for item in records}

    vercel.post(
        path, json={"key": "A", "value": "shared", "type": "plain", "target": ["production", "preview"]}
    )
    server.approved("set_vercel_env_var", environment="staging", key="A", value="first value")
    server.data("set_vercel_env_var", environment="staging", key="A", value="second value")
    assert read_stored_values() == {("production",): "shared", ("preview",): "second value"}
    server.rule("allow", capability="delete")
    server.data("delete_vercel_env_var", environment="staging", key="A")
    assert read_stored_values() == {("production",): "shared"}


def test_the_hooks_tolerate_the_endpoints_that_the_emulator_lacks(server):
    since = now() - timedelta(hours=1)
    health = server.hook("vercel", "offlocal_check_health", "production", since=since)
    assert health.findings == []
    assert [source.partition(":")[0] for source in health.unread] == ["runtime logs"]
    assert server.hook("vercel", "offlocal_read_traffic", "production", since=since).counts == []
    assert len(server.hook("vercel", "offlocal_list_domains", "production")) == 1
