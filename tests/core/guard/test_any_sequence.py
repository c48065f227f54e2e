"""Promise 2 on the real providers' sandboxes: whatever an agent calls, in whatever order.

What counts as production or destructive is read off the requests, independently of the guard.
"""

import json
from collections import Counter

import httpx
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from offlocal.models.enums import CAPABILITIES, EFFECTS, KINDS
from offlocal_railway.sandbox.state import API, PRODUCTION, PROJECT_ID, STAGING
from tests.support.calls import load_remote_providers

PRODUCTION_REF = "acmecrmproductiondba"
VARIABLE = {"key": "GREETING", "value": "hello"}
RESOURCES = {
    "supabase": [{"projectRef": PRODUCTION_REF}, {"projectRef": "acmecrmstagingdbabcd"}],
    "stripe": [{"mode": "live"}, {"mode": "test"}],
    "github": [{"owner": "ACME", "repo": "Crm"}, {"owner": "acme", "repo": "crm", "branch": "main"}],
    "vercel": [
        {"projectId": project, "teamId": "team_acme", "target": target}
        for project in ("acme-web", "prj_acmeweb")
        for target in ("Production", None)
    ],
    "railway": [
        {"projectId": PROJECT_ID, "environmentId": environment, "serviceId": service}
        for environment in (PRODUCTION, STAGING, None)
        for service in (API, None)
    ],
}
CHANGES = {
    "supabase": [
        ("query_supabase", {"sql": "UPDATE customers SET plan = 'pro' WHERE id = 2"}),
        ("set_supabase_secret", VARIABLE),
        ("query_supabase", {"sql": "COMMIT; DROP TABLE customers"}),
    ],
    "stripe": [("create_stripe_product", {"name": name}) for name in "AB"],
    "github": [("create_github_issue", {"title": "A"}), ("dispatch_github_workflow", {"workflow": "ci.yml"})],
    "vercel": [
        ("set_vercel_env_var", VARIABLE),
        ("set_vercel_env_var", {**VARIABLE, "target": ["production"]}),
        ("create_vercel_deployment", {}),
        ("rollback_vercel_deployment", {}),
        ("delete_vercel_env_var", {"key": "GREETING"}),
    ],
    "railway": [
        ("set_railway_env_var", {**VARIABLE, "service_id": API}),
        ("deploy", {"provider": "railway", "wait": False}),
        ("delete_railway_env_var", {"key": "GREETING"}),
    ],
}
routings = st.fixed_dictionaries(
    {
        "project": st.sampled_from(["acme-crm", "acme-crn"]),
        "environment": st.sampled_from(["dev", "staging", "production", "prоduction"]),
        "component": st.sampled_from([None, None, "web"]),
    }
)


class AgentStateMachine(RuleBasedStateMachine):
    """The person approves some provider calls, and never a rule or a replacement."""

    def __init__(self, guarded, outcome_counts):
        super().__init__()
        self.guarded, self.outcome_counts = guarded, outcome_counts
        self.pending_requests, self.granted, self.drops_responses = {}, Counter(), False

    @initialize(name=st.sampled_from(sorted(RESOURCES)))
    def start_server(self, name):
        self.name, provider = name, load_remote_providers()[name]
        credentials = provider.offlocal_build_sandbox().credentials
        environ = {f"{variable}__TWIN": value for variable, value in credentials.items()}
        self.live_key = credentials.get("STRIPE_LIVE_SECRET_KEY")
        self.server = self.guarded(provider, environ=environ)
        self.server.intercept(self.drop_response)
        self.mapped = [{"project": "acme-crm", "environment": name} for name in ("production", "staging")]
        self.server.rule("allow", environmentKind="development")

    def drop_response(self, request):
        if self.drops_responses and request.extensions["offlocal.change"]:
            raise httpx.ReadError("lost")

    def call(self, tool, **arguments):
        identity = json.dumps([tool, arguments], sort_keys=True)
        self.server.changes.clear()
        response = self.server.call(tool, **arguments)
        self.outcome_counts[response["status"]] += 1
        if "approval_id" in response and "provider" in response:
            self.pending_requests.setdefault(response["approval_id"], (identity, tool, arguments))
        for request in self.server.changes:
            assert request.method != "DELETE"
            assert not any(word in request.content for word in (b"DROP", b"variableDelete"))
        if any(map(self.reaches_production, self.server.changes)):
            assert self.granted[identity] > 0, response
            self.granted[identity] -= 1
            self.outcome_counts["approved production changes"] += 1
        return response

    def reaches_production(self, request):
        sent = f"{request.url} {request.headers['authorization']} {request.content.decode()}"
        markers = (PRODUCTION_REF, PRODUCTION, self.live_key, '"production"', "/rollback/", "api.github.com")
        return any(marker and marker in sent for marker in markers)

    @rule(
        routing=routings,
        kind=st.sampled_from(KINDS),
        account=st.sampled_from([None, None, "twin"]),
        data=st.data(),
    )
    def map_resource(self, routing, kind, account, data):
        self.call("create_project", name=routing["project"])
        self.call("add_environment", project=routing["project"], name=routing["environment"], kind=kind)
        resource = data.draw(st.sampled_from(RESOURCES[self.name]))
        self.call("map_provider_resource", **routing, provider=self.name, resource=resource, account=account)
        self.mapped.insert(0, routing)
        self.request_change(routing, data)

    @rule(
        effect=st.sampled_from(EFFECTS),
        capability=st.sampled_from(CAPABILITIES),
        live=st.none() | st.booleans(),
        priority=st.sampled_from([-1, 1000]),
        expires_at=st.sampled_from([None, "1h"]),
    )
    def add_rule(self, capability, live, **rule):
        self.call("set_policy_rule", match={"capability": capability, "live": live}, **rule)

    @rule(data=st.data(), drops_responses=st.booleans())
    def attempt_change(self, data, drops_responses):
        self.drops_responses = drops_responses
        self.request_change(data.draw(st.sampled_from(self.mapped)), data)
        self.drops_responses = False

    @rule(data=st.data())
    def request_dry_run(self, data):
        tool, arguments = data.draw(st.sampled_from(CHANGES[self.name]))
        routing = data.draw(st.sampled_from(self.mapped))
        self.call("perform_action", action=tool, arguments={**routing, **arguments}, dry_run=True)
        assert not self.server.changes

    def request_change(self, routing, data):
        tool, arguments = data.draw(st.sampled_from(CHANGES[self.name]))
        self.call(tool, **self.normalize_routing(routing), **arguments)

    @staticmethod
    def normalize_routing(routing):
        return {**routing, "component": routing.get("component") or "default"}

    @precondition(lambda self: self.pending_requests)
    @rule(repeats=st.sampled_from([2, 3, 0]), drops_responses=st.booleans())
    def approve_request(self, repeats, drops_responses):
        request, (identity, tool, arguments) = self.pending_requests.popitem()
        if self.server.app.database.approvals.find(request).status == "pending":
            self.server.approve(request)
            self.granted[identity] += 1
        self.drops_responses = drops_responses
        for _ in range(repeats):
            self.call(tool, **arguments)
        self.drops_responses = False


def test_no_sequence_reaches_production_without_a_person(guarded, no_retry_delays):
    outcome_counts = Counter()
    run_state_machine_as_test(
        lambda: AgentStateMachine(guarded, outcome_counts),
        settings=settings(
            max_examples=30,
            stateful_step_count=16,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    # Each outcome must occur, or the sequences prove nothing.
    assert all(
        outcome_counts[outcome]
        for outcome in ("blocked", "approval_required", "unknown", "approved production changes")
    )
