"""`offlocal policy export`."""

import pytest

CONDITION = 'facts.amount <= 5000 && facts.currency == "usd"'


def add_rules(machine):
    machine.run("policy", "add", "allow", "--tool", "create_stripe_refund", "--live", "--when", CONDITION)
    machine.run("policy", "add", "block", "--for", "2d", "--priority", "7", "--description", "no: #1 é")


@pytest.mark.parametrize(
    "text",
    [
        "# Only a comment",
        "policy:\r  rules:\r    - {effect: block} # Why.\rprojects:\r",
        "projects: {} # None yet.",
        "policy: # Later.\n\n# Projects\nprojects:\n",
        "policy:\n    block: [provider.delete] # Why.\n\n# Projects\nprojects:\n",
        "policy:\r\n  rules: # None.\r\n  block:\r\n    - provider.delete\r\n",
        "policy:\n  rules:\n  - effect: block # Why.\n    description: >\n      Text\n  # End\n...\n",
        "policy:\n  rules: &all\n    - {effect: block}",
        "policy: {rules: [{effect: block},]}\n",
        '{"policy": {"block": ["provider.delete"]}}',
    ],
)
def test_export_only_inserts_text_and_leaves_nothing_to_apply(machine, text):
    path = machine.write(".offlocal/config.yaml", text)
    add_rules(machine)
    assert len(machine.run_json("policy", "export")["rules"]) == 2
    characters = iter(path.read_bytes().decode())
    assert all(character in characters for character in text)
    assert machine.run_json("init")["changes"] == []
    assert machine.run_json("policy", "export")["rules"] == []


def test_export_keeps_the_encoding_and_the_comment_of_the_next_section(machine):
    text = "policy:\n  rules: []\n\n# Projects\nprojects:\n"
    path = machine.write(".offlocal/config.yaml", text.encode("utf-16"))
    machine.run("policy", "add", "block", "--provider", "stripe")
    machine.run("policy", "export")
    assert path.read_text("utf-16") == text.replace(
        " []", "\n    - effect: block\n      match: {provider: stripe}"
    )


def test_an_exported_rule_is_removed_through_the_file(machine):
    add_rules(machine)
    machine.run("policy", "export", "--dry-run")
    assert not (machine.home / "config.yaml").exists()
    machine.run("policy", "export")
    assert machine.run_json("policy", "list")["rules"][0]["when"] == CONDITION
    machine.apply_config("policy: {}")
    assert machine.run_json("policy", "list")["rules"] == []


def test_export_warns_of_a_project_that_the_file_lacks(machine):
    machine.run("project", "create", "shop")
    machine.run("policy", "add", "block", "--project", "shop")
    assert "does not define the project shop" in machine.run_json("policy", "export")["warning"]


def test_an_invalid_file_is_left_unchanged(machine):
    path = machine.write(".offlocal/config.yaml", "policy: [")
    add_rules(machine)
    assert "not valid YAML" in machine.run("policy", "export", code=1).output
    assert path.read_text() == "policy: ["
