from offlocal.projects import rules


def test_a_rule_takes_effect_and_warns_when_it_is_outranked(harness, client):
    client.post(
        "/rules", data={"effect": "block", "capability": "deploy", "environment": "staging", "live": "false"}
    )
    (rule,) = rules.list_active_rules(harness.person)
    assert rule.match == {"environment": "staging", "capability": "deploy", "live": False}
    assert f"Rule {rule.id} blocks deploy in acme-crm/staging." in client.get("/policy").text
    assert harness.call_tool("create_vercel_deployment", environment="staging")["status"] == "blocked"
    client.post("/rules", data={"effect": "allow", "capability": "deploy", "priority": "5"})
    assert f"outranked by {rule.id}" in client.get("/policy").text
    client.post(f"/rules/{rule.id}/remove")
    assert harness.call_tool("create_vercel_deployment", environment="staging")["status"] == "ok"


def test_the_rule_list_warns_of_a_rule_without_effect(harness, client):
    harness.server.rule("allow", environment="production", capability="deploy", live=False)
    assert "This rule has no effect" in client.get("/rules").text


def test_a_condition_is_stored_and_shown_as_text(harness, client):
    client.post("/rules", data={"effect": "block", "when": 'facts.branch == "<b>"'})
    (rule,) = rules.list_active_rules(harness.person)
    assert rule.condition == 'facts.branch == "<b>"'
    assert "&lt;b&gt;" in client.get("/rules").text
