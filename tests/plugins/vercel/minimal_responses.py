"""The smallest responses that an OpenAPI document allows: required fields only, and null where allowed."""

import httpx

from tests.support.contracts import JSON, load_contract

_SCALAR_VALUES = {"string": "text", "number": 1, "integer": 1, "boolean": False}


def stub_minimal_responses(server, provider, branch=0, **field_values):
    """`branch` picks among a schema's alternatives, and `field_values` gives required fields their values."""
    api_contract = load_contract(provider)

    def build_minimal_value(schema):
        schema = api_contract.resolve_reference(schema)
        if choices := schema.get("anyOf"):
            return (
                None if {"type": "null"} in choices else build_minimal_value(choices[branch % len(choices)])
            )
        if "enum" in schema:
            return schema["enum"][0]
        if schema.get("type") == "array":
            return [build_minimal_value(schema["items"])]
        fields = {name: schema["properties"][name] for name in schema.get("required", [])}
        values = {
            name: field_values[name] if name in field_values else build_minimal_value(field)
            for name, field in fields.items()
        }
        return _SCALAR_VALUES.get(schema.get("type"), values)

    def handler(request):
        status, declared = min(api_contract.find_operation(request)[0]["responses"].items())
        schema = declared.get("content", {}).get(JSON, {}).get("schema")
        return schema and httpx.Response(int(status), json=build_minimal_value(schema))

    server.intercept(handler)
