import json
import re

import httpx
import pytest

from tests.support import contracts
from tests.support.contracts import load_contract

REPO = "/repos/acme/shop"
PROJECT = "/v1/projects/" + "a" * 20
ENV = "POST /v10/projects/p/env"
VARIABLE = {"key": "A", "value": "1", "type": "plain", "target": ["preview"]}
PRICE = {"currency": "usd", "product": "123", "unit_amount": "500", "recurring[interval]": "month"}
LINK = {"line_items[0][price]": "price_1", "line_items[0][quantity]": "2"}
RUNTIME_LOGS = "GET /v1/projects/p/deployments/d/runtime-logs"
LOG_ROW = {
    **dict.fromkeys(["message", "rowId", "domain", "requestMethod", "requestPath"], "x"),
    "level": "info",
    "source": "request",
    "timestampInMs": 1,
    "responseStatusCode": 200,
    "messageTruncated": False,
}
QUERY = "query($id: String!) { it: deployment(id: $id) { id status url canRedeploy ...When } }"
QUERY += " fragment When on Deployment { createdAt }"
DEPLOYMENT = {
    "id": "d",
    "status": "FAILED",
    "url": None,
    "canRedeploy": True,
    "createdAt": "2026-01-01T00:00Z",
}


def build_request(line, **options):
    method, target = line.split(" ")
    return httpx.Request(method, f"http://127.0.0.1{target}", **options)


def build_railway_request(query=QUERY, **variables):
    return build_request("POST /railway/graphql/v2", json={"query": query, "variables": variables})


def build_json_lines_response(*rows):
    return httpx.Response(200, content="".join(json.dumps(row) + "\n" for row in rows))


def build_deployment_response(**changes):
    return httpx.Response(200, json={"data": {"it": DEPLOYMENT | changes}})


@pytest.mark.parametrize(
    ("provider", "http_request"),
    [
        ("github", build_request(f"GET /github{REPO}/pulls?state=open&per_page=5")),
        ("github", build_request(f"GET {REPO}/contents")),
        ("github", build_request(f"GET {REPO}/contents/")),
        ("github", build_request(f"GET {REPO}/contents/docs/a%20b.md?ref=123")),
        ("github", build_request(f"GET {REPO}/git/trees/feature%2Fx")),
        ("github", build_request(f"POST {REPO}/issues", json={"title": "t", "milestone": None})),
        ("vercel", build_request(f"{ENV}?upsert=true", json=VARIABLE)),
        ("vercel", build_request(ENV, json=[VARIABLE | {"gitBranch": None}])),
        ("vercel", build_request("POST /v13/deployments?forceNew=1", json={"name": "shop"})),
        ("vercel", build_request("GET /v3/deployments/d/events?limit=-1&follow=0")),
        ("vercel", build_request("POST /v10/projects/p/promote/d", json={})),
        ("stripe", build_request("GET /v1/prices?active=true&created[gte]=5&expand[]=a&expand[]=b")),
        ("stripe", build_request("POST /v1/prices", data=PRICE | {"metadata[0]": "7"})),
        ("stripe", build_request("POST /v1/payment_links", data=LINK)),
        ("stripe", build_request("POST /v1/customers", data={"metadata": ""})),
        ("supabase", build_request(f"GET {PROJECT}/health?services=db")),
        ("supabase", build_request(f"GET {PROJECT}/health?services=db&services=auth&services=rest")),
        ("supabase", build_request(f"POST {PROJECT}/secrets", json=[{"name": "A", "value": "1"}])),
        ("railway", build_railway_request(id="d")),
    ],
)
def test_valid_request_passes(provider, http_request):
    load_contract(provider).assert_valid_request(http_request)


@pytest.mark.parametrize(
    ("provider", "http_request", "violation"),
    [
        ("github", build_request(f"PUT {REPO}"), "github PUT /repos/acme/shop: no such operation"),
        ("github", build_request(f"GET {REPO}/"), "no such operation"),
        ("github", build_request(f"GET /vercel{REPO}"), "no such operation"),
        ("github", build_request(f"GET {REPO}/git/trees/feature/x"), "no such operation"),
        (
            "github",
            build_request(f"GET {REPO}/pulls/one"),
            "path pull_number: 'one' is not of type 'integer'",
        ),
        ("github", build_request(f"GET {REPO}/pulls?limit=5"), "unknown query parameter 'limit'"),
        ("github", build_request(f"GET {REPO}/pulls?state=merged"), "query state: 'merged' is not one of"),
        ("github", build_request(f"GET {REPO}/pulls?page=1&page=2"), "query page: ['1', '2'] is not of type"),
        ("github", build_request(f"POST {REPO}/issues"), "missing body"),
        (
            "github",
            build_request(f"POST {REPO}/issues", json={"body": "b"}),
            "'title' is a required property",
        ),
        (
            "github",
            build_request(f"POST {REPO}/issues", json={"title": "t", "x": 1}),
            "unknown body field 'x'",
        ),
        ("vercel", build_request(ENV, json=[VARIABLE | {"branch": "b"}]), "unknown body field 'branch'"),
        ("vercel", build_request(ENV, json=VARIABLE | {"target": ["staging"]}), "body.target[0]: 'staging'"),
        ("vercel", build_request(ENV, json=VARIABLE | {"value": None}), "body.value: None is not of type"),
        (
            "vercel",
            build_request("POST /v13/deployments", json={"name": "n", "env": {}}),
            "'env' was unexpected",
        ),
        ("stripe", build_request("POST /v1/prices", json=PRICE), "body is sent as 'application/json'"),
        ("stripe", build_request("POST /v1/prices", data=PRICE | {"amount": "1"}), "'amount' was unexpected"),
        (
            "stripe",
            build_request("POST /v1/prices", data=PRICE | {"unit_amount": "1.5"}),
            "body.unit_amount: 1.5",
        ),
        (
            "stripe",
            build_request("POST /v1/prices", data=PRICE | {"recurring[interval]": "x"}),
            "interval: 'x'",
        ),
        (
            "stripe",
            build_request("GET /v1/prices?active=True"),
            "query active: 'True' is not of type 'boolean'",
        ),
        ("stripe", build_request("GET /v1/prices?created[gte]=now"), "query created.gte: 'now'"),
        ("stripe", build_request("GET /v1/prices?expand=a"), "query expand: 'a' is not of type 'array'"),
        ("supabase", build_request(f"GET {PROJECT}/health"), "missing query parameter 'services'"),
        ("supabase", build_request(f"GET {PROJECT}/health?services=db&timeout_ms=10001"), "the maximum"),
        ("supabase", build_request("GET /v1/projects/" + "A" * 20), "does not match"),
        ("supabase", build_request(f"POST {PROJECT}/database/query", json={"query": "x", "ro": 1}), "'ro'"),
        ("railway", build_request("POST /graphql", json={"query": QUERY}), "no such operation"),
        ("railway", build_railway_request("{ me {"), "Syntax Error"),
        ("railway", build_railway_request("{ me { shoeSize } }"), "Cannot query field 'shoeSize'"),
        ("railway", build_railway_request(), "$id"),
        ("railway", build_railway_request(id=5), "String cannot represent"),
        ("railway", build_railway_request(id="d", other=1), "unknown variable 'other'"),
    ],
)
def test_invalid_request_reports_its_violation(provider, http_request, violation):
    with pytest.raises(AssertionError, match=re.escape(violation)):
        load_contract(provider).assert_valid_request(http_request)


@pytest.mark.parametrize(
    ("provider", "http_request", "response"),
    [
        ("github", build_request(f"GET {REPO}"), httpx.Response(502, html="<h1>Bad gateway</h1>")),
        ("github", build_request(f"GET {REPO}/actions/jobs/1/logs"), httpx.Response(302)),
        (
            "github",
            build_request(f"GET {REPO}/readme", headers={"Accept": "application/vnd.github.raw+json"}),
            httpx.Response(200, text="# Shop"),
        ),
        ("vercel", build_request(RUNTIME_LOGS), build_json_lines_response(LOG_ROW, LOG_ROW)),
        (
            "stripe",
            build_request("GET /v1/balance"),
            httpx.Response(401, json={"error": {"type": "api_error"}}),
        ),
        ("supabase", build_request(f"POST {PROJECT}/database/query"), httpx.Response(201, json=[{"n": 1}])),
        ("railway", build_railway_request(id="d"), build_deployment_response()),
        (
            "railway",
            build_railway_request(id="d"),
            httpx.Response(200, json={"data": None, "errors": [{"message": "No"}]}),
        ),
        ("railway", build_railway_request(id="d"), httpx.Response(429)),
    ],
)
def test_valid_response_passes(provider, http_request, response):
    load_contract(provider).assert_valid_response(http_request, response)


@pytest.mark.parametrize(
    ("provider", "http_request", "response", "violation"),
    [
        ("github", build_request(f"GET {REPO}"), httpx.Response(200, json={}), "'full_name' is a required"),
        ("github", build_request(f"GET {REPO}"), httpx.Response(200, html="<p>"), "body is not JSON"),
        (
            "github",
            build_request(f"GET {REPO}"),
            httpx.Response(404, json={"status": 404}),
            "response 404.status",
        ),
        (
            "vercel",
            build_request(RUNTIME_LOGS),
            build_json_lines_response(LOG_ROW, LOG_ROW | {"level": "x"}),
            "line 2.level: 'x'",
        ),
        (
            "stripe",
            build_request("GET /v1/balance"),
            httpx.Response(201, json={}),
            "status 201 is not declared",
        ),
        ("stripe", build_request("GET /v1/balance"), httpx.Response(401, json={}), "'error' is a required"),
        (
            "supabase",
            build_request(f"POST {PROJECT}/database/query"),
            httpx.Response(200),
            "200 is not declared",
        ),
        (
            "railway",
            build_railway_request(id="d"),
            httpx.Response(200, json={}),
            "neither 'data' nor 'errors'",
        ),
        (
            "railway",
            build_railway_request(id="d"),
            httpx.Response(200, json={"data": {}}),
            "data.it: is selected but",
        ),
        (
            "railway",
            build_railway_request(id="d"),
            build_deployment_response(meta={}),
            "data.it.meta: was not selected",
        ),
        (
            "railway",
            build_railway_request(id="d"),
            build_deployment_response(status="OK"),
            "data.it.status: Enum",
        ),
        (
            "railway",
            build_railway_request(id="d"),
            build_deployment_response(id=None),
            "data.it.id: Cannot return null",
        ),
        (
            "railway",
            build_railway_request(id="d"),
            build_deployment_response(url=5),
            "data.it.url: 5 should be '5'",
        ),
        (
            "railway",
            build_railway_request(id="d"),
            build_deployment_response(canRedeploy=1),
            "data.it.canRedeploy: 1 should be True",
        ),
        (
            "railway",
            build_railway_request(id="d"),
            build_deployment_response(createdAt=5),
            "DateTime must be text",
        ),
    ],
)
def test_invalid_response_reports_its_violation(provider, http_request, response, violation):
    with pytest.raises(AssertionError, match=re.escape(violation)):
        load_contract(provider).assert_valid_response(http_request, response)


def is_valid_example(description, operation, example):
    body = example.get("body")
    if "list_item" in example:
        body = {"object": "list", "data": [example["list_item"]], "has_more": False, "url": operation[4:]}
    http_request = build_request(
        re.sub(r"{\w+}", "1", operation), headers={"Accept": example["content_type"]}
    )
    try:
        description.assert_valid_response(http_request, httpx.Response(example["status"], json=body))
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("provider", ["github", "stripe"])
def test_the_providers_examples_pass_exactly_when_they_are_marked_valid(provider):
    get_examples = load_contract(provider).get_examples
    # valid_against_spec refers to the API description that is stored beside the examples.
    description = contracts.OpenAPIContract(provider, contracts.CONTRACTS / f"{provider}.openapi.json")
    operations = json.loads((contracts.CONTRACTS / f"{provider}.examples.json").read_bytes())
    marked = [
        (name, example)
        for name in operations
        for example in get_examples(name)
        if "valid_against_spec" in example
    ]
    marked = [(name, example) for name, example in marked if example["valid_against_spec"] is not None]
    assert len(marked) > 20
    assert [
        name
        for name, example in marked
        if is_valid_example(description, name, example) != example["valid_against_spec"]
    ] == []


def test_a_provider_without_examples_gives_none():
    assert load_contract("supabase").get_examples("GET /v1/projects") == []


def test_only_a_missing_directory_skips(monkeypatch, tmp_path):
    monkeypatch.setattr(contracts, "CONTRACTS", tmp_path)
    with pytest.raises(FileNotFoundError):
        load_contract.__wrapped__("github")
    monkeypatch.setattr(contracts, "CONTRACTS", tmp_path / "absent")
    with pytest.raises(pytest.skip.Exception, match="shared/contracts"):
        load_contract.__wrapped__("github")
