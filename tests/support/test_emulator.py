import base64

import httpx

from tests.support.emulator import SERVICES


def create_client(emulator, service, token=None):
    headers = {"Authorization": f"Bearer {token or emulator.token}"}
    return httpx.Client(base_url=emulator.url(service), headers=headers, trust_env=False)


def test_every_service_is_bound_to_loopback(emulator):
    assert [emulator.addresses[service][0] for service in SERVICES] == ["127.0.0.1"] * 3


def test_vercel_keeps_a_project_and_its_deployment(emulator):
    with create_client(emulator, "vercel") as vercel:
        project = vercel.post("/v11/projects", json={"name": "emulator-check"}).json()
        created = vercel.post(
            "/v13/deployments", json={"name": project["name"], "project": project["id"]}
        ).json()
        listed = vercel.get("/v6/deployments", params={"projectId": project["id"]}).json()
    assert [deployment["uid"] for deployment in listed["deployments"]] == [created["id"]]


def test_github_keeps_a_repository_and_its_readme(emulator):
    with create_client(emulator, "github") as github:
        github.post("/user/repos", json={"name": "emulator-check", "auto_init": True})
        readme = github.get("/repos/admin/emulator-check/readme").json()
    assert b"emulator-check" in base64.b64decode(readme["content"])


def test_stripe_takes_a_key_shaped_like_a_test_key(emulator):
    with create_client(emulator, "stripe", token="_".join(["sk", "test", "x" * 24])) as stripe:
        created = stripe.post("/v1/products", data={"name": "Emulator check"}).json()
        assert stripe.get(f"/v1/products/{created['id']}").json()["name"] == "Emulator check"
