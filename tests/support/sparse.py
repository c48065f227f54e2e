"""Run a provider's tour on responses that have fewer fields than the sandbox returns."""

import httpx

from tests.support.contracts import JSON, load_contract


def run_tour_with_minimal_responses(guarded, provider, *, nulls, keep=frozenset()):
    """Return each action's data with optional fields omitted or, with `nulls`, nullable fields set to null.

    Fields named in `keep` stay as they are. Each step must succeed.
    """
    description = load_contract(provider.spec.name)

    def minimize(value, schema):
        def is_valid(candidate, branch):
            return not any(description.iterate_schema_violations("", candidate, branch))

        schema = description.resolve_reference(schema)
        if branches := schema.get("anyOf"):
            if nulls and is_valid(None, schema):
                return None
            return minimize(value, next(branch for branch in branches if is_valid(value, branch)))
        if isinstance(value, list):
            return [minimize(item, schema.get("items", {})) for item in value]
        if not (isinstance(value, dict) and (fields := schema.get("properties"))):
            return value
        return {
            name: item if name in keep else minimize(item, fields.get(name, {}))
            for name, item in value.items()
            if nulls or name in keep or name in schema.get("required", ())
        }

    def reduce_response(request, response):
        declared = description.resolve_reference(
            description.find_operation(request)[0]["responses"][str(response.status_code)]
        )
        media = (
            "application/vnd.github.object" if "github.object" in request.headers.get("accept", "") else JSON
        )
        return minimize(response.json(), declared["content"][media]["schema"])

    return _run_tour(guarded, provider, reduce_response)


def run_tour_with_fields(guarded, provider, fields):
    """Return each action's data when responses contain only `fields`, at any depth."""

    def filter_fields(value):
        if isinstance(value, dict):
            return {name: filter_fields(item) for name, item in value.items() if name in fields.split()}
        return list(map(filter_fields, value)) if isinstance(value, list) else value

    return _run_tour(guarded, provider, lambda _, response: filter_fields(response.json()))


def _run_tour(guarded, provider, reduce_response):
    reference_server, server = guarded(provider), guarded(provider)
    server.make_approvable()

    def respond(request):
        exchanges = [
            exchange
            for exchange in reversed(reference_server.exchanges)
            if (exchange[0].method, exchange[0].url.path) == (request.method, request.url.path)
        ]
        # Prefer the same query. It differs if it was built from a field that was omitted.
        _, response = min(exchanges, key=lambda exchange: exchange[0].url != request.url)
        if response.is_error or not response.headers.get("content-type", "").startswith(JSON):
            return response
        return httpx.Response(response.status_code, json=reduce_response(request, response))

    server.intercept(respond)
    results = {}
    for action, arguments, _ in reference_server.run_steps(provider):
        reply = server.approved(action, **arguments)
        assert reply["status"] == "ok", reply
        results[action] = reply["data"]
    return results
