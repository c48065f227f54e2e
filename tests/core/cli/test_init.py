import json

import pytest


def test_a_proposal_is_confirmed_once_then_written_and_applied(machine, sandbox):
    machine.run("init", code=1)
    machine.run("init", terminal=True, stdin="n\n", code=1)
    assert not (machine.home / "config.yaml").exists()
    output = machine.run("init", terminal=True, stdin="y\n").output
    assert output.count("[y/N]") == 1
    mappings = machine.get_mappings()
    for environment in ("staging", "production"):
        expected = sandbox.parts["supabase"].mappings[environment]
        assert mappings[environment, "supabase", None].resource == expected, output
    # Nothing ties the Stripe account to this checkout, so it is only mentioned.
    assert ("production", "stripe", None) not in mappings
    assert "stripe: {mode: live}  # Acme (live mode)" in output
    assert "supabase: {" not in output
    assert machine.run("init").output == "Nothing changed.\n"


@pytest.mark.parametrize("account", [None, "alpha"])
@pytest.mark.parametrize("is_monorepo", [False, True])
def test_the_written_config_keeps_components_and_accounts(
    machine, sandbox, monkeypatch, account, is_monorepo
):
    if account:
        monkeypatch.setenv("VERCEL_TOKEN__ALPHA", sandbox.get_credentials()["VERCEL_TOKEN"])
        monkeypatch.delenv("VERCEL_TOKEN")
    resource = sandbox.parts["vercel"].mappings["staging"]
    web_id, owner = resource["projectId"], {"orgId": resource["teamId"]}
    if is_monorepo:
        expected_ids = {"web": web_id, "docs": "prj_docs"}
        projects = [
            {"id": project_id, "name": name, "directory": f"apps/{name}"}
            for name, project_id in expected_ids.items()
        ]
        machine.write(".vercel/repo.json", json.dumps({"projects": projects, **owner}))
    else:
        expected_ids = {None: web_id}
        machine.write(".vercel/project.json", json.dumps({"projectId": web_id, **owner}))

    machine.run("init", "--yes")

    assert {
        (environment, component): (mapping.resource["projectId"], mapping.account)
        for (environment, provider, component), mapping in machine.get_mappings().items()
        if provider == "vercel"
    } == {
        (environment, component): (project_id, account)
        for environment in ("staging", "production")
        for component, project_id in expected_ids.items()
    }
    assert machine.run("init").output == "Nothing changed.\n"
    arguments = {"environment": "staging", "component": "web" if is_monorepo else None}
    assert machine.run_json("call", "get_vercel_deployments", "--args", json.dumps(arguments))["data"]
