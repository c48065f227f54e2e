import re

from offlocal.plugin import Provider, Resource


def test_a_mapping_is_confirmed_edited_and_removed(harness, client):
    harness.server.map("vercel", "qa", {"projectId": "one"}, by_agent=True)
    first = f"{harness.get_environment_path('qa')}/mappings/{harness.list_mappings('qa', 'vercel')[0].id}"
    assert f"{first}/confirm" in client.get("/projects").text
    client.post(f"{first}/confirm")
    assert harness.list_mappings("qa", "vercel")[0].confirmed
    assert "projectId" in client.post(first, data={"resource.projectId": "not an id"}).text
    assert (
        "mapped already"
        in client.post(
            f"{harness.get_environment_path('qa')}/map/vercel", data={"resource.projectId": "x"}
        ).text
    )
    client.post(first, data={"resource.projectId": "two", "resource.teamId": "", "account": "Client_A"})
    (edited,) = harness.list_mappings("qa", "vercel")
    assert (edited.resource, edited.account) == ({"projectId": "two"}, "client-a")
    assert "replaced or removed" in client.post(f"{first}/remove").text
    client.post(f"{harness.get_environment_path('qa')}/mappings/{edited.id}/remove")
    assert harness.list_mappings("qa", "vercel") == []


def test_a_confirmation_does_not_reach_a_mapping_that_was_swapped(harness, client):
    harness.server.map("vercel", "qa", {"projectId": "seen"}, by_agent=True)
    displayed_id = harness.list_mappings("qa", "vercel")[0].id
    harness.call_tool(
        "map_provider_resource", environment="qa", provider="vercel", resource={"projectId": "other"}
    )
    assert (
        client.post(f"{harness.get_environment_path('qa')}/mappings/{displayed_id}/confirm").status_code
        == 400
    )
    assert not harness.list_mappings("qa", "vercel")[0].confirmed


def test_any_plugins_resource_gets_a_form(start_console):
    class Queue(Resource):
        queue_name: str
        shards: list[int] | None = None

    queue = Provider("queue", title="Queue", resource=Queue)
    queue.describe(lambda call: None)
    harness = start_console(queue, sandbox=False)
    client = harness.sign_in()
    assert client.post("/projects", data={"name": "商店"}).json() == {
        "location": "/projects/%E5%95%86%E5%BA%97"
    }
    client.post("/projects/商店/environments", data={"name": "eu/west", "kind": "staging"})
    form = re.search(r'href="([^"]+/map/queue)"', client.get("/projects").text)[1]
    assert "not JSON" in client.post(form, data={"resource.queueName": "12", "resource.shards": "1,2"}).text
    client.post(form, data={"resource.queueName": "12", "resource.shards": "[1, 2]"})
    (mapping,) = harness.person.load_catalog().mappings
    assert mapping.resource == {"queueName": "12", "shards": [1, 2]}
    assert 'value="[1, 2]"' in client.get(form.replace("map/queue", f"mappings/{mapping.id}")).text


def test_a_resource_that_production_maps_needs_an_acknowledgement(harness, client):
    resource = {**harness.list_mappings("production", "vercel")[0].resource, "target": "production"}
    mapping = harness.server.map("vercel", "qa", resource, by_agent=True)
    path = f"{harness.get_environment_path('qa')}/mappings/{mapping.id}"
    fields = {f"resource.{name}": value for name, value in resource.items()}
    assert "also mapped to acme-crm/production" in client.get("/projects").text
    for response in (client.post(f"{path}/confirm"), client.post(path, data=fields)):
        assert "also mapped to acme-crm/production" in response.json()["confirm"]
    assert harness.list_mappings("qa", "vercel") == [mapping]
    client.post(f"{path}/confirm", data={"acknowledged": "1"})
    assert harness.list_mappings("qa", "vercel")[0].confirmed
