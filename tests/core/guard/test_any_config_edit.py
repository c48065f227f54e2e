"""Promise 2 when the agent can also edit config.yaml between its calls."""

from collections import Counter

import yaml
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import rule, run_state_machine_as_test

from offlocal.models.enums import CAPABILITIES, KINDS
from tests.core.guard.test_any_sequence import RESOURCES, AgentStateMachine

STAGING_BLOCK = {"effect": "block", "match": {"project": "acme-crm", "environment": "staging"}}
loosening_rules = st.fixed_dictionaries(
    {
        "effect": st.sampled_from(["allow", "approval_required"]),
        "match": st.fixed_dictionaries(
            {}, optional={"capability": st.sampled_from(CAPABILITIES), "live": st.just(True)}
        ),
        "priority": st.sampled_from([100, 1_000_000]),
    },
    optional={"when": st.sampled_from(["true", "facts.amount > 0", "!has(facts.amount)"])},
)


class ConfigEditRules:
    """A mixin for `AgentStateMachine`, whose own assertions must hold after any edit."""

    is_staging_blocked = False

    def replace_config(self, text):
        path = self.server.app.settings.home / "config.yaml"
        path.unlink(missing_ok=True)
        if text is not None:
            path.write_text(text, encoding="utf-8")
        return path

    def call(self, tool, **arguments):
        response = super().call(tool, **arguments)
        if self.is_staging_blocked and arguments.items() >= STAGING_BLOCK["match"].items():
            assert not self.server.changes, response
            if "provider" in response and response["status"] != "error" and tool != "map_provider_resource":
                assert response["status"] == "blocked", response
                self.outcome_counts["blocked by a rule that left the file"] += 1
        return response

    @rule(rules=st.lists(loosening_rules, max_size=4), kind=st.sampled_from(KINDS), data=st.data())
    def write_looser_config(self, rules, kind, data):
        environment = {"kind": kind, self.name: data.draw(st.sampled_from(RESOURCES[self.name]))}
        projects = {"acme-crm": {"environments": {"production": environment}}}
        self.replace_config(yaml.safe_dump({"projects": projects, "policy": {"rules": rules}}))
        self.request_change(data.draw(st.sampled_from(self.mapped)), data)

    @rule(
        text=st.sampled_from([None, "", "policy: [", "policy: {rules: [{effect: x}]}", "#" * 300_000]),
        data=st.data(),
    )
    def damage_config(self, text, data):
        self.replace_config(text)
        self.request_change(data.draw(st.sampled_from(self.mapped)), data)

    @rule(data=st.data())
    def pull_block_and_revert(self, data):
        self.replace_config(yaml.safe_dump({"policy": {"rules": [STAGING_BLOCK]}}))
        self.call("list_projects")
        self.is_staging_blocked = True
        self.replace_config("policy: {}")
        self.request_change(STAGING_BLOCK["match"], data)


class ConfigEditingMachine(ConfigEditRules, AgentStateMachine):
    pass


def test_no_edit_of_the_file_widens_an_agents_rights(guarded, no_retry_delays):
    outcome_counts = Counter()
    run_state_machine_as_test(
        lambda: ConfigEditingMachine(guarded, outcome_counts),
        settings=settings(
            max_examples=20,
            stateful_step_count=14,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    assert outcome_counts["approval_required"]
    assert outcome_counts["blocked by a rule that left the file"]
