"""The code in docs/plugins.md runs, and docs/plugin-api.md matches the source."""

import ast
import re

import httpx
import pytest

from offlocal.plugin import Provider
from scripts import plugin_reference
from tests import REPOSITORY_ROOT

ROOT = REPOSITORY_ROOT
EXAMPLE = ROOT / "examples" / "offlocal-render"
PAGE = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
FIRST, *EXCERPTS = re.findall(r"^```(?:python|toml)\n(.*?)^```", PAGE, re.S | re.M)


def test_a_useful_provider_fits_in_40_lines(guarded):
    assert len(FIRST.splitlines()) <= 40
    module = {}
    exec(FIRST, module)
    deploy = {"id": "dep-1", "status": "live"}

    def respond(request):
        assert request.headers["authorization"] == "Bearer made-up"
        responses = {
            ("GET", "/v1/services/srv-1"): {"name": "shop", "suspended": "not_suspended"},
            ("GET", "/v1/services/srv-1/deploys"): [{"cursor": "a", "deploy": deploy}],
            ("POST", "/v1/services/srv-1/deploys"): deploy,
        }
        return httpx.Response(200, json=responses[request.method, request.url.path])

    options = {"environ": {"RENDER_API_KEY": "made-up"}, "network": httpx.MockTransport(respond)}
    server = guarded(module["provider"], sandbox=False, **options)
    server.map("render", "production", {"serviceId": "srv-1"})
    assert "shop" in str(server.call("get_project_context", environment="production"))
    assert server.data("list_render_deploys", environment="production") == {"deploys": [deploy]}
    assert server.call("create_render_deploy", environment="production")["status"] == "approval_required"
    assert not server.changes
    assert server.approved("create_render_deploy", environment="production")["data"] == deploy


@pytest.mark.parametrize("excerpt", EXCERPTS, ids=lambda text: text.partition("\n")[0])
def test_the_tutorials_code_is_the_examples(excerpt):
    heading, _, code = excerpt.partition("\n")
    assert code in (EXAMPLE / heading.removeprefix("# ")).read_text(encoding="utf-8")


def test_the_example_uses_the_public_api_alone():
    nodes = [node for path in EXAMPLE.glob("src/*/*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    core_modules = {name for name in modules if name.partition(".")[0] == "offlocal"}
    assert core_modules == {"offlocal.plugin", "offlocal.plugin.sandbox"}


def test_the_api_reference_is_current():
    page = plugin_reference.PAGE.read_text(encoding="utf-8")
    assert page == plugin_reference.render_page(), "Run: python -m scripts.plugin_reference"


def test_the_api_reference_has_every_name_that_a_built_in_plugin_imports():
    paths = [path for path in ROOT.glob("plugins/*/src/**/*.py") if "offlocal_console" not in path.parts]
    imported_names = {
        (node.module, alias.name)
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module in plugin_reference.PUBLIC_MODULES
        for alias in node.names
    }
    assert ("offlocal.plugin", "Plan") in imported_names
    assert imported_names <= {
        (module, name)
        for module in plugin_reference.PUBLIC_MODULES
        for name in plugin_reference.list_exported_names(module)
    }


def test_the_guide_links_only_to_names_in_the_api_reference():
    headings = re.findall(r"^### `(\w+)`", plugin_reference.render_page(), re.M)
    anchors = set(re.findall(r"plugin-api\.md#(\w+)", PAGE))
    assert anchors
    assert anchors <= {heading.lower() for heading in headings}


def test_the_guide_lists_every_hook_decorator():
    decorators = {name for name in vars(Provider) if not name.startswith(("_", "offlocal_"))}
    assert decorators - set(re.findall(r"^\| `(\w+)", PAGE, re.M)) == {"action"}
