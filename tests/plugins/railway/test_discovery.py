import json

import pytest

from offlocal.plugin import OfflocalError
from offlocal_railway.sandbox.state import API, PRODUCTION, PROJECT_ID, PROJECT_TOKENS, STAGING, WORKER
from tests.plugins.railway.helpers import build_resource

LOGIN = "login-of-the-cli"
LINK = {"project": PROJECT_ID, "environment": STAGING, "environmentName": "staging", "service": API}


@pytest.fixture
def find_linked(start_server, tmp_path):
    checkout = tmp_path / "code" / "日本語"
    checkout.mkdir(parents=True)
    (tmp_path / ".railway").mkdir()

    def find_linked(link=LINK, encoding="utf-8", text=None, **environ):
        projects = {str(tmp_path): {"project": "further-up"}, str(checkout.parent): link} if link else {}
        config = {"projects": projects | {str(tmp_path / "other"): LINK}, "user": {"token": LOGIN}}
        text = text or json.dumps(config, indent=1, ensure_ascii=False)
        (tmp_path / ".railway" / "config.json").write_text(text, encoding=encoding, newline="\r\n")
        homes = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
        server = start_server(environ=homes | environ, checkout=checkout)
        server.exchanges.clear()
        candidates = server.hook("railway", "offlocal_find_linked", "staging")
        assert not server.exchanges
        assert LOGIN not in repr(candidates)
        return [(item.environment, item.resource) for item in candidates]

    return find_linked


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_nearest_link_above_the_checkout_is_proposed(find_linked, encoding):
    assert find_linked(encoding=encoding) == [("staging", build_resource(STAGING, API))]


def test_links_of_other_directories_are_ignored(find_linked):
    assert find_linked(link=None) == []


def test_variables_override_the_link_without_mixing_projects(find_linked):
    assert find_linked(RAILWAY_SERVICE_ID=WORKER) == [("staging", build_resource(STAGING, WORKER))]
    assert find_linked(RAILWAY_PROJECT_ID="another") == [(None, {"projectId": "another"})]


def test_an_environment_of_unknown_name_is_not_proposed_for_all(find_linked):
    assert find_linked(RAILWAY_ENVIRONMENT_ID=PRODUCTION) == [(None, build_resource(service=API))]


@pytest.mark.parametrize("text", ['{"user": {"token": "' + LOGIN, "[]", '{"projects": 3}'])
def test_a_malformed_file_is_named_and_not_quoted(find_linked, text):
    with pytest.raises(OfflocalError, match=r"config\.json") as caught:
        find_linked(text=text)
    assert LOGIN not in str(caught.value)


@pytest.mark.parametrize(
    ("environ", "environments"),
    [
        ({}, {"staging": STAGING, "production": PRODUCTION}),
        ({"RAILWAY_TOKEN": PROJECT_TOKENS[STAGING]}, {"staging": STAGING}),
    ],
)
def test_a_token_proposes_what_it_reaches(start_server, environ, environments):
    server = start_server(environ=environ)
    state = server.parts["railway"].state
    state.environments["ephemeral-id"] = "pr-7"
    state.ephemeral.add("ephemeral-id")
    candidates = server.hook("railway", "offlocal_discover_resources", "staging")
    assert {item.environment: item.resource["environmentId"] for item in candidates} == environments
    assert {item.name for item in candidates} == {"acme-crm/api", "acme-crm/worker"}


def test_broken_json_names_its_line(find_linked):
    with pytest.raises(OfflocalError, match="line 2"):
        find_linked(text="{\n// note\n}")
