from offlocal.projects import rules

PAGES = (
    "/approvals",
    "/change-sets",
    "/change-sets/recent",
    "/projects",
    "/upstreams",
    "/policy",
    "/audit",
    "/audit/timeline",
    "/server",
    "/chatgpt",
    "/logs",
    "/about",
)

MARKUP = '<img src="x">\u202e'


def test_every_page_opens_without_a_project_or_plugin(start_console):
    client = start_console(sandbox=False).sign_in()
    for language in ("en", "zh-CN"):
        for path in PAGES:
            assert client.get(path, headers={"accept-language": language}).status_code == 200, path
    assert "There is no such page" in client.get("/nothing").text


def test_an_agents_text_stays_text(harness, client):
    agent = harness.server.agent.replace_principal(agent=MARKUP)
    harness.call_tool("write_project_memory", agent, note=MARKUP, tags=[MARKUP])
    harness.call_tool("create_project", agent, name=MARKUP, slug="other", description=MARKUP)
    approval_id = harness.call_tool("set_policy_rule", agent, effect="allow", match={}, description=MARKUP)
    harness.call_tool("set_policy_rule", agent, effect="block", match={}, description=MARKUP)
    paths = [
        "/approvals",
        f"/approvals/{approval_id['approval_id']}/card",
        "/projects",
        "/projects/other",
        "/policy",
    ]
    for path in (*paths, "/audit", f"/audit?q={MARKUP}", f"/projects/{MARKUP}"):
        page = client.get(path).text
        assert "&lt;img" in page and '<img src="x"' not in page and "\u202e" not in page, path


def test_invalid_input_is_explained(harness, client):
    for invalid_fields in (
        {"effect": "alow"},
        {"priority": "high"},
        {"tool": "deplo"},
        {"expires_at": "soon"},
        {"live": "?"},
    ):
        response = client.post("/rules", data={"effect": "block"} | invalid_fields)
        assert response.status_code == 400 and next(iter(invalid_fields)) in response.text
    assert rules.list_active_rules(harness.person) == []
    for path in (
        "/audit?before=x",
        "/audit?period=x",
        "/audit/export.xml",
        "/logs/x",
        "/approvals/x",
        "/policy/x",
    ):
        assert client.get(path).status_code == 400, path
    assert client.get(f"/audit?before={'9' * 30}").status_code == 200
