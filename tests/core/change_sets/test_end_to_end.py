"""A whole release over stdio.

Vercel and Stripe's live mode are Vercel Labs' emulator. Supabase's sandbox runs its SQL on real PostgreSQL.
Railway and Stripe's test mode are the sandboxes, because the emulator has no Railway and only one mode.
"""

import json
import re
import socket
import subprocess
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

import httpx
import mcp_types as types
import pytest
from starlette.requests import Request
from starlette.responses import Response

from offlocal.cli.demo.fake_providers import FakeProviders
from offlocal.cli.demo.server import serve_fake_providers
from offlocal.plugin.sandbox import GOOD_COMMIT, NEW_COMMIT
from offlocal_railway.sandbox.state import API, PRODUCTION, STAGING
from tests import REPOSITORY_ROOT
from tests.core.change_sets.helpers import TOOL, list_step_states
from tests.core.http.servers import respond_with_status, run_server
from tests.core.server.test_stdio import run_stdio_client
from tests.plugins.supabase.postgres_runner import PostgresRunner
from tests.support.person import PERSON_CLI
from tests.support.stack import PROVIDERS, get_minimal_environ

MIGRATION = "CREATE TABLE reminders (id bigint PRIMARY KEY, due timestamptz NOT NULL DEFAULT now())"


def add_commit_meta(deployment):
    source = deployment["gitSource"]
    meta = {"githubCommitRef": source["ref"], "githubCommitSha": source["sha"]}
    return deployment | {"meta": deployment.get("meta", {}) | meta}


class EmulatorProxy:
    """Forwards requests to one of the emulator's services."""

    def __init__(self, client):
        self.client = client

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        response = self.forward(request, await request.body())
        await Response(response.content, response.status_code, media_type="application/json")(
            scope, receive, send
        )

    def forward(self, request, body):
        headers = {"Content-Type": request.headers.get("content-type", "")}
        return self.client.request(
            request.method, f"{request.url.path}?{request.url.query}", content=body, headers=headers
        )


class LiveStripeProxy(EmulatorProxy):
    """The emulator marks every object as test mode."""

    def forward(self, request, body):
        response = super().forward(request, body)
        return httpx.Response(
            response.status_code, text=re.sub(r'"livemode":\s*false', '"livemode":true', response.text)
        )


class VercelProxy(EmulatorProxy):
    """Adds what the emulator lacks: the rollback endpoint, and the commit in a deployment's `meta`."""

    rollback = None

    def forward(self, request, body):
        if "/rollback/" in request.url.path:
            deployment = self.client.get(f"/v13/deployments/{request.url.path.rpartition('/')[2]}")
            self.rollback = deployment.raise_for_status().json()
            return httpx.Response(201)
        if request.url.path == "/v13/deployments":
            body = json.dumps(add_commit_meta(json.loads(body)))
        response = super().forward(request, body)
        if self.rollback and "targets" in (project := response.json()):
            project["targets"]["production"] = self.rollback
            return httpx.Response(200, json=project)
        return response


@dataclass
class Release:
    server: Any
    database: PostgresRunner
    vercel: httpx.Client
    stripe: httpx.Client
    name: str
    environ: dict

    def ship(self, respond_to_probe):
        """Returns the last reply, and the approval requests that the person was shown."""
        prompts = []

        async def approve_request(_, params):
            prompts.append(params.requested_schema["properties"]["approve"]["description"])
            return types.ElicitResult(action="accept", content={"approve": True})

        async def script(_, call):
            plan = await call("plan_release", source="staging", target="production")
            assert "unread" not in plan, plan
            reply = await call(TOOL, **plan["change_set"])
            assert "change_set" in reply, reply
            return reply, await call("verify_deployment", environment="production")

        with run_server(respond_to_probe) as site:
            environ = self.environ | {"OFFLOCAL_PROBE_URL": f"http://{site.address}"}
            checkout = self.server.app.settings.checkout
            reply, verification = run_stdio_client(
                script, environ, checkout, elicitation_callback=approve_request
            )
        return reply, prompts, {item["provider"]: item["commit"] for item in verification["deployments"]}


@pytest.fixture
def release(guarded, emulator, postgres, tmp_path):
    server, name = guarded(*PROVIDERS), f"crm-{uuid4().hex[:8]}"
    options = {"headers": {"Authorization": f"Bearer {emulator.token}"}, "trust_env": False}
    with (
        httpx.Client(base_url=emulator.url("vercel"), **options) as vercel,
        httpx.Client(base_url=emulator.url("stripe"), **options) as stripe,
        closing(PostgresRunner(postgres)) as database,
    ):
        server.parts["supabase"].state["production"].run_sql = database
        build_feature_in_staging(server, vercel, name)
        stripe_part, stripe_proxy = server.parts["stripe"], LiveStripeProxy(stripe)

        async def route_by_mode(scope, receive, send):
            is_live = "_live_" in Request(scope).headers["authorization"]
            await (stripe_proxy if is_live else stripe_part.app)(scope, receive, send)

        fake_providers = FakeProviders(server.app.registry.plugins.values())
        fake_providers.parts = server.parts | {
            "vercel": replace(server.parts["vercel"], app=VercelProxy(vercel)),
            "stripe": replace(stripe_part, app=route_by_mode),
        }
        with serve_fake_providers(fake_providers) as variables:
            environ = get_minimal_environ() | variables
            environ |= {
                "OFFLOCAL_HOME": str(server.app.settings.home),
                **dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA"], str(tmp_path)),
                "PYTHONPATH": str(REPOSITORY_ROOT),
                "PYTHON_KEYRING_BACKEND": "tests.support.file_keyring.FileKeyring",
                "TEST_KEYRING": str(tmp_path / "keyring"),
            }
            for key in ("MAIL_KEY", "REMINDER_KEY"):
                command = [*PERSON_CLI, "secret", "set", key, "-p", "acme-crm", "-e", "production"]
                subprocess.run(
                    command, input=f"production-{key}-value".encode(), env=environ, cwd=tmp_path, check=True
                )
            yield Release(server, database, vercel, stripe, name, environ)


def build_feature_in_staging(server, vercel, name):
    server.data("apply_supabase_migration", environment="staging", name="reminders", sql="select 1")
    staging_database = server.parts["supabase"].state["staging"]
    staging_database.migration_statements[max(staging_database.migrations)] = [MIGRATION]
    product = server.data("create_stripe_product", environment="staging", name=name)["id"]
    terms = {"currency": "usd", "unit_amount": 900, "lookup_key": name}
    server.data("create_stripe_price", environment="staging", product=product, **terms)
    server.data(
        "set_railway_env_var", environment="staging", key="MAIL_KEY", value="staging", skip_deploys=True
    )
    server.parts["railway"].state.deploy(STAGING, API, NEW_COMMIT)
    repository = {"type": "github", "repo": "crm", "org": "acme", "repoId": 1}
    project_id = vercel.post("/v11/projects", json={"name": name, "gitRepository": repository}).json()["id"]
    for target, branch, commit in [("production", "main", GOOD_COMMIT), ("preview", "staging", NEW_COMMIT)]:
        source = {**repository, "ref": branch, "sha": commit}
        deployment = {"name": name, "project": project_id, "target": target, "gitSource": source}
        vercel.post("/v13/deployments", json=add_commit_meta(deployment)).raise_for_status()
    variable = {"key": "REMINDER_KEY", "value": "staging", "type": "plain", "target": ["preview"]}
    vercel.post(f"/v10/projects/{project_id}/env", json=variable).raise_for_status()
    for environment in ("staging", "production"):
        server.map("vercel", environment, {"projectId": project_id})


def test_a_feature_ships_with_one_approval_and_two_calls(release):
    reply, (prompt,), serving_commits = release.ship(respond_with_status(200))
    assert (reply["status"], list_step_states(reply)) == ("ok", ["succeeded"] * 7), json.dumps(reply)
    assert [step["result"]["verdict"] for step in reply["change_set"]["steps"][5:]] == ["healthy"] * 2
    assert serving_commits == {"railway": NEW_COMMIT, "vercel": NEW_COMMIT}
    assert all(text in prompt for text in (MIGRATION, release.name, "MAIL_KEY", "REMINDER_KEY", NEW_COMMIT))
    assert "-value" not in prompt + str(reply)
    assert release.database("SELECT count(*) FROM reminders", [], False) == [{"count": 0}]
    product_id, price_id = (step["result"]["id"] for step in reply["change_set"]["steps"][1:3])
    price = release.stripe.get(f"/v1/prices/{price_id}").json()
    assert (price["product"], price["unit_amount"]) == (product_id, 900)
    variables = release.vercel.get(f"/v10/projects/{release.name}/env", params={"decrypt": "true"}).json()[
        "envs"
    ]
    assert sorted(variable["target"] for variable in variables) == [["preview"], ["production"]]
    railway = release.server.parts["railway"].state
    assert railway.variables[PRODUCTION, API]["MAIL_KEY"] == "production-MAIL_KEY-value"
    assert [item["meta"]["commitHash"] for item in railway.list_deployments(PRODUCTION, API)].count(
        NEW_COMMIT
    ) == 1


def test_a_broken_release_is_caught_and_rolled_back_without_a_further_approval(release):
    def fail_front_end(connection):
        is_front_end = release.name.encode() in connection.recv(65536, socket.MSG_PEEK)
        respond_with_status(500 if is_front_end else 200)(connection)

    reply, prompts, serving_commits = release.ship(fail_front_end)
    assert (reply["status"], reply["change_set"]["state"], len(prompts)) == ("error", "rolled_back", 1), reply
    assert list_step_states(reply) == ["succeeded"] * 5 + ["rolled_back"] * 2
    assert serving_commits == {"railway": GOOD_COMMIT, "vercel": GOOD_COMMIT}
    assert release.database("SELECT count(*) FROM reminders", [], False) == [{"count": 0}]
    notes = release.server.call("read_project_memory", environment="production")["memory"]
    assert any("answers HTTP 500" in note["note"] and "Diagnosis" in note["note"] for note in notes)
