"""No order, repetition, reference or edit of steps runs anything that a person did not see.

What the person saw is read off the previews, and what ran off the requests, independently of the guard.
"""

import json
from collections import Counter

import httpx
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from offlocal.approvals.service import ApprovalService
from tests.core.change_sets.helpers import TOOL, build_change_set, build_step

REFERENCE, REFERENCED_VALUE = "${steps.1.id}", "generated"
steps = st.sampled_from(
    [
        *(build_step("write_box", text=text) for text in ("a", "b", REFERENCE)),
        build_step("ship_box"),
        build_step("ship_box"),
        build_step("empty_box"),
    ]
)


def get_effect(fields):
    effect = fields.get("commit") or fields["text"]
    return REFERENCED_VALUE if effect == REFERENCE else effect


class ChangeSetStateMachine(RuleBasedStateMachine):
    def __init__(self, server, outcome_counts):
        super().__init__()
        self.server, self.outcome_counts = server, outcome_counts
        self.steps = [build_step("write_box", text="a"), build_step("ship_box")]
        self.pending_requests, self.fault = {}, None
        self.approved_effects = {}
        """By the steps that were submitted, each approved request's effects in order."""
        server.intercept(self.answer_change)

    def answer_change(self, request):
        if request.method != "POST":
            return None
        if self.fault == "lost_response":
            raise httpx.ReadError("lost")
        if self.fault == "push":
            self.push_commit()
        return httpx.Response(200, json={"id": REFERENCED_VALUE})

    def apply(self, steps):
        self.server.changes.clear()
        reply = self.server.call(TOOL, **build_change_set(*steps))
        self.outcome_counts[reply["status"]] += 1
        if approval_id := reply.get("approval_id"):
            self.pending_requests[approval_id] = steps
            self.outcome_counts["paused"] += bool(self.server.changes)
        if effects := [get_effect(json.loads(request.content)) for request in self.server.changes]:
            approvals = self.approved_effects.get(json.dumps(steps), [])
            matches = [
                previewed_effects
                for previewed_effects in approvals
                if previewed_effects[: len(effects)] == effects
            ]
            assert matches, (effects, approvals)
            assert reply["status"] != "ok" or effects in matches
            approvals.remove(effects if effects in matches else matches[0])

    @rule()
    def push_commit(self):
        self.server.api.box["head"] += "+"

    @rule(data=st.data(), step=steps, operation=st.sampled_from(["insert", "replace", "reorder", "repeat"]))
    def edit_steps(self, data, step, operation):
        index = data.draw(st.integers(0, len(self.steps) - 1))
        match operation:
            case "insert":
                self.steps = [*self.steps[:index], step, *self.steps[index:]][:4]
            case "replace":
                self.steps = [*self.steps[:index], step, *self.steps[index + 1 :]]
            case "reorder":
                self.steps = data.draw(st.permutations(self.steps))
        self.apply(self.steps)

    @rule(step=steps)
    def call_step_alone(self, step):
        self.server.changes.clear()
        self.server.call(step["action"], environment="production", **step["arguments"])
        assert not self.server.changes

    @precondition(lambda self: self.pending_requests)
    @rule(repeats=st.sampled_from([1, 2, 0]), fault=st.sampled_from([None, "push", "lost_response"]))
    def approve_request(self, repeats, fault):
        approval_id, steps = self.pending_requests.popitem()
        request = ApprovalService(self.server.person).get(approval_id)
        if request.status == "pending":
            self.server.approve(approval_id)
            previewed_effects = [
                get_effect(fields) for name, fields in request.preview.items() if name.startswith("step ")
            ]
            self.approved_effects.setdefault(json.dumps(steps), []).append(previewed_effects)
        self.fault = fault
        for _ in range(repeats):
            self.apply(steps)
        self.fault = None


def test_nothing_runs_that_a_person_did_not_see(build_server):
    outcome_counts = Counter()
    run_state_machine_as_test(
        lambda: ChangeSetStateMachine(build_server(), outcome_counts),
        settings=settings(
            max_examples=15,
            stateful_step_count=20,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    # Each outcome must occur, or the sequences prove nothing.
    for outcome in ("ok", "blocked", "approval_required", "unknown", "paused"):
        assert outcome_counts[outcome], outcome_counts
