"""The stricter parts of config.yaml hold without `init`, and an agent's edit gains nothing."""

import os
import shutil
from dataclasses import replace

import pytest

from offlocal.projects.config import adoption
from offlocal.services import Workspace
from tests.support.calls import PRODUCTION, STAGING, get_status, map_as_agent
from tests.support.checkouts import create_checkout, run_git

BLOCK = """\
policy:
  rules:
    - {effect: block, match: {project: acme-crm, environment: staging, capability: write}}
"""
CLIENT = """\
projects:
  client-a:
    environments:
      eu: {kind: production, box: {id: box_client}}
policy:
  rules:
    - {effect: block, match: {project: client-a, environmentKind: production}}
"""
PROJECT = "projects: {acme-crm: {environments: {staging: {stripe: {mode: test}}}}}\n"


def write_config(server, text):
    path = server.app.settings.home / "config.yaml"
    path.write_text(text, encoding="utf-8")
    return path


def check_effect(machine, environment="staging", *options):
    return machine.run_json("policy", "check", "stripe", environment, "write", *options)["decision"]["effect"]


def test_a_block_holds_at_once_and_after_it_leaves_the_file(server):
    path = write_config(server, BLOCK)
    assert "must be removed there" in server.call("write_box", **STAGING)["reason"]
    path.unlink()
    assert get_status(server, "write_box", **STAGING) == "blocked"


def test_what_loosens_waits_for_init(server):
    write_config(
        server, "policy: {rules: [{effect: allow}, {effect: approval_required, match: {capability: delete}}]}"
    )
    assert get_status(server, "write_box", **PRODUCTION) == "approval_required"
    assert get_status(server, "empty_box", **STAGING) == "blocked"
    assert "2 unapplied changes" in server.call("get_project_context")["context"]["unapplied_config"]


@pytest.mark.parametrize("text", ["policy: [", "polcy: {}", "#" * 300_000], ids=["syntax", "key", "size"])
def test_an_invalid_file_holds_changes_until_it_is_corrected_but_not_deleted(server, text):
    path = write_config(server, text)
    assert get_status(server, "write_box", **STAGING) == "approval_required"
    assert get_status(server, "read_box", **STAGING) == "ok"
    path.unlink()
    assert get_status(server, "write_box", **STAGING) == "approval_required"
    write_config(server, "policy: {}")
    assert get_status(server, "write_box", **STAGING) == "ok"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no FIFO, and restricts symbolic links.")
@pytest.mark.parametrize("kind", ["dangling link", "loop", "fifo", "directory"])
def test_something_that_is_no_file_holds_changes(server, kind):
    path = server.app.settings.home / "config.yaml"
    {
        "dangling link": lambda: path.symlink_to("missing"),
        "loop": lambda: path.symlink_to(path),
        "fifo": lambda: os.mkfifo(path),
        "directory": path.mkdir,
    }[kind]()
    assert get_status(server, "write_box", **STAGING) == "approval_required"
    assert get_status(server, "get_project_context") == "ok"


def test_an_invalid_rule_does_not_hide_a_valid_block(server):
    write_config(server, BLOCK + "    - {effect: nonsense}\nunknown: 1\n")
    assert get_status(server, "write_box", **STAGING) == "blocked"


def test_a_flood_of_versions_stops_growing_the_store(server, monkeypatch):
    monkeypatch.setattr(adoption, "MAX_ADOPTED_RECORDS", 3)
    for priority in range(10):
        write_config(
            server, f"policy: {{rules: [{{effect: block, priority: {priority}, match: {{tool: pay_box}}}}]}}"
        )
        status = get_status(server, "write_box", **STAGING)
    assert status == "approval_required"
    assert sum(rule.origin == "config" for rule in server.person.load_catalog().rules) == 3


@pytest.mark.parametrize(("project", "environment"), [("other", "dev"), ("client-a", "dev")])
def test_a_declared_resource_keeps_its_policy_under_another_name_before_init(server, project, environment):
    path = write_config(server, CLIENT)
    map_as_agent(server, {"id": "box_client"}, environment, project)
    path.unlink()
    for tool in ("read_box", "write_box"):
        response = server.call(tool, project=project, environment=environment)
        assert response["status"] == "blocked"
        assert "also mapped to client-a/eu" in response["reason"]


def test_a_declared_mapping_routes_no_call(server):
    write_config(server, "projects: {acme-crm: {environments: {qa: {box: {id: box_qa}}}}}")
    assert get_status(server, "read_box", environment="qa") == "error"


def test_the_cli_and_the_console_see_a_pulled_block(machine):
    machine.apply_config(PROJECT)
    machine.write(".offlocal/config.yaml", PROJECT + BLOCK)
    (rule,) = machine.run_json("policy", "list")["rules"]
    assert "would add it again" in machine.run("policy", "remove", rule["id"], code=1).output
    machine.write(".offlocal/config.yaml", PROJECT + "policy: {block: [stripe.read]}")
    assert len(Workspace(machine.context).policy.list_rules()) == 2
    machine.apply_config(PROJECT)
    assert check_effect(machine) == "allow"


def test_a_block_follows_renames_even_if_an_agent_takes_the_former_name(machine):
    machine.apply_config(PROJECT)
    machine.run("env", "rename", "staging", "qa")
    machine.run("project", "rename", "acme-crm", "shop")
    machine.run("call", "create_project", "--args", '{"name": "acme-crm"}')
    machine.write(".offlocal/config.yaml", BLOCK)
    assert check_effect(machine, "qa", "--project", "shop") == "block"


def test_init_shows_the_removal_of_a_declared_mapping(machine):
    machine.write(".offlocal/config.yaml", PROJECT)
    machine.run("policy", "list")
    assert "which was never applied" in machine.apply_config("policy: {}")
    assert not machine.context.load_catalog().declared_mappings


@pytest.fixture
def clone(machine):
    """A checkout with a committed block, and no store yet."""
    shutil.rmtree(machine.checkout / ".git")
    run_git(machine.checkout, "init", "-q")
    machine.write(".offlocal/config.yaml", PROJECT + BLOCK)
    run_git(machine.checkout, "add", ".")
    run_git(machine.checkout, "commit", "-qm", "Add the policy")
    return machine


@pytest.mark.parametrize("text", [None, PROJECT, "policy: ["])
def test_a_committed_block_survives_an_edit_before_the_first_call(clone, text):
    (clone.home / "config.yaml").unlink()
    if text:
        clone.write(".offlocal/config.yaml", text)
    assert "block" in {rule["effect"] for rule in clone.run_json("policy", "list")["rules"]}


def test_init_removes_a_committed_block_for_good_and_shows_it(clone):
    assert "- rule block" in clone.apply_config(PROJECT)
    assert check_effect(clone) == "allow"


def test_a_worktrees_own_copy_counts(server, tmp_path):
    main = create_checkout(tmp_path / "main")
    run_git(main, "worktree", "add", "-q", str(worktree := main.parent / "feature"))
    (worktree / ".offlocal").mkdir()
    (worktree / ".offlocal/config.yaml").write_text(BLOCK)
    server.app.settings = replace(server.app.settings, home=main / ".offlocal", checkout=worktree)
    assert get_status(server, "write_box", **STAGING) == "blocked"


@pytest.mark.parametrize("line", ["when:", "match: {project: }", "expires_at: ''"])
def test_an_unfinished_allow_rule_is_refused(machine, line):
    assert "is empty" in machine.apply_config(
        f"policy:\n  rules:\n    - effect: allow\n      {line}\n", code=1
    )
