"""The indexes must give the decisions that a walk over every rule and mapping gives."""

import asyncio
from dataclasses import replace
from functools import cache

from hypothesis import given
from hypothesis import strategies as st

from offlocal.auth.principal import Principal
from offlocal.models.catalog import Catalog
from offlocal.models.enums import EFFECTS, KINDS
from offlocal.models.records import Environment, Project, ResourceMapping, Rule
from offlocal.plugin import Provider, Resource
from offlocal.policy.decision import PolicyRequest
from offlocal.policy.evaluator import PolicyEvaluator
from offlocal.policy.rule_index import RuleIndex
from offlocal.policy.rules import evaluate_rules
from offlocal.registry.loader import inspect_plugin
from offlocal.targets.target import build_targets
from offlocal.tools import create_registry
from tests.core.policy.test_rules import seeded_settings
from tests.support import box_provider

PROJECTS = [Project(id=f"proj_{slug}", slug=slug, name=slug) for slug in "ab"]
ENVIRONMENTS = [
    Environment(id=f"env_{project.slug}_{kind}", project_id=project.id, name=kind.title(), kind=kind)
    for project in PROJECTS
    for kind in KINDS
]
capabilities = st.sampled_from(["read", "write", "delete"])
matches = st.lists(
    st.sampled_from(
        [
            *(("project", name) for name in ("a", "b", "proj_a")),
            *(("environment", name) for name in ("STAGING", "production", "env_b_staging")),
            *(("capability", name) for name in ("read", "write", "delete")),
            *(("provider", name) for name in ("box", "other")),
            *(("tool", name) for name in ("write_box", "deploy")),
            *(("live", value) for value in (True, False)),
            ("environmentKind", "development"),
        ]
    ),
    max_size=3,
).map(dict)
rule_lists = st.lists(
    st.builds(
        Rule,
        id=st.just(""),
        effect=st.sampled_from(EFFECTS),
        match=matches,
        priority=st.integers(0, 2),
        condition=st.sampled_from([None, None, "facts.amount > 5", "facts.branch == 'main'"]),
        expires_at=st.sampled_from([None, None, "2000-01-01T00:00:00.000Z", "2999-01-01T00:00:00.000Z"]),
        origin=st.sampled_from(["person", "config"]),
    ),
    max_size=8,
).map(lambda rules: [replace(rule, id=f"rule_{index}") for index, rule in enumerate(rules)])


@cache
def load_registry():
    registry = create_registry()
    registry.add_plugin(inspect_plugin("box", box_provider.provider))
    local_provider = Provider("disk", title="Disk", resource=Resource, local=lambda *_: True)
    local_provider.describe(box_provider.describe_box)
    registry.add_plugin(inspect_plugin("disk", local_provider))
    return registry


@seeded_settings
@given(
    rule_lists,
    st.lists(st.sampled_from("xyz"), min_size=6, max_size=6),
    capabilities,
    st.booleans(),
    st.data(),
)
def test_the_indexed_decision_equals_the_plain_one(rules, box_ids, capability, live, data):
    mappings = [
        ResourceMapping(
            id=environment.id,
            environment_id=environment.id,
            provider="box",
            resource={"id": box_id, "live": live},
            origin="person",
            confirmed=True,
        )
        for environment, box_id in zip(ENVIRONMENTS, box_ids, strict=True)
    ]
    catalog, registry = Catalog(PROJECTS, ENVIRONMENTS, mappings, rules), load_registry()
    targets = [
        build_targets(catalog, registry, project_env, registry.plugins["box"])[0]
        for project_env in catalog.environments_by_id.values()
    ]
    alias_keys = data.draw(st.sampled_from(targets)).canonical_keys

    async def identify_resource():
        return frozenset(alias_keys)

    for amount in (1, 9):  # The second round is served from the caches that the first one filled.
        variables = {"facts": {"amount": amount}}
        requests = [
            PolicyRequest(target.project_env, "box", capability, live, ["write_box"], variables=variables)
            for target in targets
        ]
        decisions = [evaluate_rules(rules, request) for request in requests]
        index = RuleIndex.from_catalog(catalog)
        assert [evaluate_rules(index.find_candidates(request), request) for request in requests] == decisions
        for target in targets:
            expected = max(
                decision.strictness
                for peer, decision in zip(targets, decisions, strict=True)
                if peer.canonical_keys & (target.canonical_keys | alias_keys)
            )
            evaluator = PolicyEvaluator(target, Principal("agent"), ["write_box"], variables=variables)
            assert asyncio.run(evaluator.evaluate([capability], identify_resource))[0].strictness == expected


def test_an_agents_rule_does_not_hide_another_environments_rule_for_this_machine():
    rules = [
        Rule(id="rule_1", effect="allow", match={"project": "a"}, priority=200, origin="person"),
        Rule(id="rule_2", effect="block", match={"project": "b"}, priority=100, origin="person"),
        Rule(id="rule_3", effect="block", match={}, priority=150, origin="agent"),
    ]
    catalog, registry = Catalog(PROJECTS, ENVIRONMENTS, [], rules), load_registry()
    project_env = catalog.environments_by_id["env_a_development"]
    (target,) = build_targets(catalog, registry, project_env, registry.plugins["disk"])
    assert PolicyEvaluator(target, Principal("agent")).evaluate_static(["write"]).source == "rule_2"
