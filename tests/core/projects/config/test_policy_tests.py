"""`offlocal policy test`."""

import pytest

CONFIG = """\
projects:
  shop:
    environments:
      staging: {stripe: {mode: test}, supabase: {project_ref: productionproduction}}
      production: {stripe: {mode: live}, supabase: {project_ref: productionproduction}}
policy:
  rules:
    - effect: allow
      match: {tool: create_stripe_refund, live: true}
      when: facts.amount <= 5000 && arguments.reason == null
    - {effect: block, match: {environment: production, provider: supabase, capability: write}}
"""
REFUND = "environment: production, tool: create_stripe_refund"


def run_cases(machine, *cases, code, options=()):
    machine.write(".offlocal/config.yaml", CONFIG)
    machine.write("tests.yaml", "tests:\n" + "".join(f"  - {{{case}}}\n" for case in cases))
    return machine.run("policy", "test", "tests.yaml", *options, code=code).output


def test_passing_cases_need_no_store_or_credential(machine, monkeypatch):
    monkeypatch.setenv("OFFLOCAL_TOKEN", "not-a-token")
    monkeypatch.setattr(
        "offlocal.store.database.Database.__init__", lambda *_: pytest.fail("A store was opened.")
    )
    output = run_cases(
        machine,
        f"{REFUND}, facts: {{amount: 5000}}, expect: allow",
        f"{REFUND}, facts: {{amount: 5001}}, expect: approval_required",
        f"{REFUND}, facts: {{amount: 1}}, arguments: {{reason: fraudulent}}, expect: approval_required",
        "environment: staging, tool: query_supabase, capability: write, expect: block",
        "environment: staging, provider: stripe, capability: write, expect: allow",
        code=0,
    )
    assert "5 passed, 0 failed." in output


def test_a_failure_names_the_case_and_the_rule(machine):
    case = "name: Writes, environment: production, provider: supabase, capability: write, expect: allow"
    output = run_cases(machine, case, code=1)
    assert "FAIL  Writes (tests.yaml:2)" in output
    assert "Expected allow, got block. Rule config.yaml:11 blocks write" in output
    assert '"decided_by": "config.yaml:11"' in run_cases(machine, case, code=1, options=["--json"])


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (REFUND, "'expect' is required"),
        (f"{REFUND}, expect: allow, argments: {{}}", "Did you mean 'arguments'"),
        (f"{REFUND}, expect: allow, arguments: {{amont: 1}}", "Did you mean 'amount'"),
        (f"{REFUND}, expect: allow, facts: {{amount: '5,000'}}", "valid integer"),
        ("environment: prod, tool: create_stripe_refund, expect: allow", "no environment 'prod'"),
        ("environment: staging, tool: query_supabase, expect: allow", "give `capability`"),
        ("environment: staging, provider: stripe, expect: allow", "both `provider` and `capability`"),
    ],
)
def test_an_invalid_case_names_its_line(machine, case, message):
    output = " ".join(run_cases(machine, case, code=2).split())
    assert "tests.yaml, line 2" in output
    assert message in output


def test_a_file_without_cases_does_not_pass(machine):
    assert "'tests' is required" in run_cases(machine, code=2)
