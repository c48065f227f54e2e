"""Checks HTTP exchanges against the providers' own API descriptions."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote

import graphql
import httpx
import pytest
from jsonschema import Draft202012Validator, ValidationError

CONTRACTS = Path(__file__).resolve().parents[2].parent / "shared" / "contracts"
JSON, JSON_LINES, FORM = "application/json", "application/stream+json", "application/x-www-form-urlencoded"


@cache
def load_contract(provider: str) -> Contract:
    if not CONTRACTS.is_dir():
        pytest.skip("needs the providers' API descriptions in ../shared/contracts, which is absent")
    if provider == "railway":
        return GraphQLContract(provider)
    return OpenAPIContract(provider, CONTRACTS / "current" / f"{provider}.openapi.json")


class Contract(ABC):
    """Each assertion names the request and its violations.

    Request and response bodies must have been read.
    """

    def __init__(self, provider: str) -> None:
        self.provider = provider

    def assert_valid_request(self, request: httpx.Request) -> None:
        self._raise_violations(request, self._iterate_request_violations(request))

    def assert_valid_response(self, request: httpx.Request, response: httpx.Response) -> None:
        self._raise_violations(request, self._iterate_response_violations(request, response))

    def get_examples(self, operation: str) -> list[dict[str, Any]]:
        """The provider's entries for "METHOD /path/{template}". Each holds a `body` or a `list_item`."""
        file = CONTRACTS / f"{self.provider}.examples.json"
        return json.loads(file.read_bytes()).get(operation, []) if file.exists() else []

    @abstractmethod
    def _iterate_request_violations(self, request: httpx.Request) -> Iterator[str]: ...

    @abstractmethod
    def _iterate_response_violations(
        self, request: httpx.Request, response: httpx.Response
    ) -> Iterator[str]: ...

    def _get_path(self, request: httpx.Request) -> str:
        return re.sub(rf"^/{self.provider}(?=/)", "", request.url.raw_path.decode().partition("?")[0])

    def _raise_violations(self, request: httpx.Request, violations: Iterator[str]) -> None:
        try:
            messages = list(violations)
        except _FatalViolation as violation:
            messages = [str(violation)]
        if messages:
            raise AssertionError(
                f"{self.provider} {request.method} {self._get_path(request)}: {'; '.join(messages)}"
            )


class _FatalViolation(Exception):
    """A violation that prevents any further validation."""


class OpenAPIContract(Contract):
    def __init__(self, provider: str, description_path: Path) -> None:
        super().__init__(provider)
        self._document = _convert_to_json_schema(json.loads(description_path.read_bytes()))
        self._validator = Draft202012Validator({"components": self._document["components"]})
        self._routes = [(_compile_path_pattern(path), item) for path, item in self._document["paths"].items()]

    def find_operation(self, request: httpx.Request) -> tuple[dict, dict[str, str]]:
        for pattern, item in self._routes:
            if request.method.lower() in item and (match := pattern.fullmatch(self._get_path(request))):
                return item[request.method.lower()], {k: unquote(v) for k, v in match.groupdict("").items()}
        raise _FatalViolation("no such operation")

    def _iterate_request_violations(self, request: httpx.Request) -> Iterator[str]:
        operation, path_values = self.find_operation(request)
        parameters = [self.resolve_reference(parameter) for parameter in operation.get("parameters", [])]
        values_by_location = {
            "path": path_values,
            "query": self._parse_fields(request.url.query),
            "header": request.headers,
        }
        declared_names = {parameter["name"] for parameter in parameters if parameter["in"] == "query"}
        yield from (
            f"unknown query parameter {name!r}"
            for name in values_by_location["query"]
            if name not in declared_names
        )
        for parameter in parameters:
            name, location, schema = parameter["name"], parameter["in"], parameter["schema"]
            if name in values_by_location[location]:
                yield from self.iterate_schema_violations(
                    f"{location} {name}", self._coerce(values_by_location[location][name], schema), schema
                )
            elif parameter.get("required"):
                yield f"missing {location} parameter {name!r}"
        if "requestBody" in operation:
            yield from self._iterate_body_violations(
                request, self.resolve_reference(operation["requestBody"])
            )

    def _iterate_body_violations(self, request: httpx.Request, declared: dict) -> Iterator[str]:
        media, content = _get_media_type(request.headers), declared["content"]
        if not request.content:
            yield from ["missing body"] if declared.get("required") else []
        elif media not in content:
            yield f"body is sent as {media!r}, not {' or '.join(content)}"
        elif media in (JSON, FORM):
            schema = content[media]["schema"]
            body = (
                self._coerce(self._parse_fields(request.content), schema)
                if media == FORM
                else _parse_json(request.content)
            )
            yield from (f"unknown body field {name!r}" for name in self._find_unknown_fields(body, schema))
            yield from self.iterate_schema_violations("body", body, schema)

    def _iterate_response_violations(self, request: httpx.Request, response: httpx.Response) -> Iterator[str]:
        responses, status = self.find_operation(request)[0]["responses"], str(response.status_code)
        if response.is_success and status not in responses:
            raise _FatalViolation(f"status {status} is not declared, only {', '.join(responses)}")
        fallback = responses.get("default", {}) if response.is_error else {}
        content = self.resolve_reference(responses.get(status, fallback)).get("content", {})
        media = _get_response_media_type(request, response, content)
        schema = content.get(media, {}).get("schema")
        if schema and media == JSON_LINES:
            for number, line in enumerate(response.content.splitlines(), 1):
                yield from (
                    self.iterate_schema_violations(f"response line {number}", _parse_json(line), schema)
                    if line.strip()
                    else []
                )
        elif schema and media in (JSON, "application/vnd.github.object"):
            yield from self.iterate_schema_violations(
                f"response {status}", _parse_json(response.content), schema
            )

    def iterate_schema_violations(self, json_path: str, value: Any, schema: dict) -> Iterator[str]:
        for error in _select_closest_errors(list(self._validator.evolve(schema=schema).iter_errors(value))):
            message = error.message if len(error.message) < 300 else f"…{error.message[-300:]}"
            yield f"{json_path}{error.json_path.removeprefix('$')}: {message}"

    def resolve_reference(self, node: dict) -> dict:
        if "$ref" not in node:
            return node
        _, section, kind, name = node["$ref"].split("/")
        return self.resolve_reference(self._document[section][kind][name])

    def _iterate_branches(self, schema: dict) -> Iterator[dict]:
        yield (schema := self.resolve_reference(schema))
        for branch in schema.get("anyOf", []) + schema.get("allOf", []):
            yield from self._iterate_branches(branch)

    def _find_unknown_fields(self, body: Any, schema: dict) -> list[str]:
        branches = list(self._iterate_branches(schema))
        if isinstance(body, list):
            items = {"anyOf": [branch["items"] for branch in branches if "items" in branch]}
            return [name for item in body for name in self._find_unknown_fields(item, items)]
        # jsonschema reports them itself wherever the description says what to do with other fields.
        if not isinstance(body, dict) or any("additionalProperties" in branch for branch in branches):
            return []
        return [name for name in body if not any(name in branch.get("properties", {}) for branch in branches)]

    def _parse_fields(self, encoded: bytes) -> dict[str, Any]:
        """A query or form as nested dicts. A repeated name gives a list; Stripe nests with brackets."""
        fields: dict[str, Any] = {}
        for name, value in parse_qsl(encoded.decode(), keep_blank_values=True):
            *parents, last = name.replace("]", "").split("[") if self.provider == "stripe" else [name]
            node = fields
            for parent in parents:
                if not isinstance(node := node.setdefault(parent, {}), dict):
                    raise _FatalViolation(f"{name!r} nests under a field that already has a value")
            key = last or str(len(node))
            previous_values = node.get(key, [])
            node[key] = (
                [*(previous_values if isinstance(previous_values, list) else [previous_values]), value]
                if key in node
                else value
            )
        return fields

    def _coerce(self, value: Any, schema: dict) -> Any:
        """Convert a query or form value to the schema's type.

        A value that does not convert is returned unchanged.
        """
        schema = self.resolve_reference(schema)
        if "anyOf" in schema:
            candidates = [self._coerce(value, branch) for branch in schema["anyOf"]]
            return min(
                candidates,
                key=lambda candidate: len(list(self.iterate_schema_violations("", candidate, schema))),
            )
        if "items" in schema and (items := self._convert_to_list(value)) is not None:
            return [self._coerce(item, schema["items"]) for item in items]
        if isinstance(value, dict):
            properties = schema.get("properties", {})
            additional_schema = extra if isinstance(extra := schema.get("additionalProperties"), dict) else {}
            return {
                name: self._coerce(item, properties.get(name, additional_schema))
                for name, item in value.items()
            }
        is_literal = isinstance(value, str) and re.fullmatch(r"true|false|-?(0|[1-9]\d*)(\.\d+)?", value)
        return json.loads(value) if is_literal and "string" not in schema.get("type", "string") else value

    def _convert_to_list(self, value: Any) -> list | None:
        if self.provider != "stripe":
            return value if isinstance(value, list) else [value]
        return list(value.values()) if isinstance(value, dict) and all(map(str.isdigit, value)) else None


def _convert_to_json_schema(node: Any) -> Any:
    """Translates OpenAPI 3.0's `nullable`, and reads `oneOf` as `anyOf` because branches overlap."""
    if isinstance(node, list):
        return [_convert_to_json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    schema = {key: _convert_to_json_schema(value) for key, value in node.items()}
    if isinstance(schema.get("oneOf"), list):
        choice = {"anyOf": schema.pop("oneOf")}
        schema |= {"allOf": [*schema.get("allOf", []), choice]} if "anyOf" in schema else choice
    return {"anyOf": [schema, {"type": "null"}]} if schema.get("nullable") is True else schema


def _select_closest_errors(errors: list[ValidationError]) -> list[ValidationError]:
    """Replace each anyOf error by the errors of its closest matching branch."""
    closest_errors = []
    for error in errors:
        branches: dict[Any, list[ValidationError]] = {}
        for cause in error.context:
            branches.setdefault(cause.relative_schema_path[0], []).append(cause)
        depth = len(error.absolute_path)
        closest_errors += min(
            map(_select_closest_errors, branches.values()),
            key=lambda violations: (
                any(f.validator == "type" and len(f.absolute_path) == depth for f in violations),
                len(violations),
            ),
            default=[error],
        )
    return closest_errors


def _compile_path_pattern(template: str) -> re.Pattern[str]:
    pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^/]+)", re.escape(template))
    return re.compile(pattern.replace("/contents/(?P<path>[^/]+)", "/contents(?:/(?P<path>.*))?"))


def _get_response_media_type(request: httpx.Request, response: httpx.Response, declared: dict) -> str:
    content_type, accepted = (
        _get_media_type(response.headers),
        _get_media_type(request.headers, "accept").removesuffix("+json"),
    )
    if not response.is_success:
        return content_type
    if accepted.startswith("application/vnd.github.") and accepted != "application/vnd.github.v3":
        return accepted  # GitHub picks the shape (raw, object, diff) by the Accept header.
    if content_type == "application/x-ndjson":
        return JSON_LINES
    return content_type if content_type in declared else JSON if JSON in declared else JSON_LINES


def _get_media_type(headers: httpx.Headers, name: str = "content-type") -> str:
    return headers.get(name, "").partition(";")[0].strip().lower()


def _parse_json(content: bytes) -> Any:
    try:
        return json.loads(content)
    except ValueError:
        raise _FatalViolation(f"body is not JSON: {content[:80]!r}") from None


class GraphQLContract(Contract):
    def __init__(self, provider: str) -> None:
        super().__init__(provider)
        source = (CONTRACTS / "current" / f"{provider}.graphql").read_text(encoding="utf-8")
        self.schema = graphql.build_schema(source, assume_valid=True, no_location=True)
        self._parse = cache(self._parse_and_validate)

    def _parse_and_validate(self, query: str) -> graphql.DocumentNode:
        try:
            document = graphql.parse(query)
        except graphql.GraphQLSyntaxError as error:
            raise _FatalViolation(error.message) from None
        if errors := graphql.validate(self.schema, document):
            raise _FatalViolation("; ".join(error.message for error in errors))
        return document

    def find_operation(self, request: httpx.Request) -> tuple[graphql.DocumentNode, str | None, dict]:
        if (request.method, self._get_path(request)) != ("POST", "/graphql/v2"):
            raise _FatalViolation("no such operation, only POST /graphql/v2")
        body = _parse_json(request.content)
        if _get_media_type(request.headers) != JSON or not isinstance(body, dict) or "query" not in body:
            raise _FatalViolation(f"body must be {JSON} with a 'query'")
        return self._parse(body["query"]), body.get("operationName"), body.get("variables") or {}

    def _iterate_request_violations(self, request: httpx.Request) -> Iterator[str]:
        document, name, variables = self.find_operation(request)
        if (operation := graphql.get_operation_ast(document, name)) is None:
            raise _FatalViolation(f"operationName {name!r} picks no operation")
        definitions = operation.variable_definitions or ()
        declared_names = {definition.variable.name.value for definition in definitions}
        yield from (
            f"unknown variable {variable!r}" for variable in variables if variable not in declared_names
        )
        if isinstance(errors := graphql.get_variable_values(self.schema, definitions, variables), list):
            yield from (error.message for error in errors)

    def _iterate_response_violations(self, request: httpx.Request, response: httpx.Response) -> Iterator[str]:
        if not response.is_success:
            return
        body = _parse_json(response.content)
        if not isinstance(body, dict) or (body.get("data") is None and not body.get("errors")):
            raise _FatalViolation("response has neither 'data' nor 'errors'")
        if body.get("data") is None:
            return
        # Executing the document on a valid response reproduces that response.
        document, name, variables = self.find_operation(request)
        replay = graphql.execute_sync(
            self.schema,
            document,
            root_value=body["data"],
            variable_values=variables,
            operation_name=name,
            field_resolver=_resolve_response_field,
            type_resolver=_resolve_response_type,
        )
        for error in replay.errors or []:
            yield f"{'.'.join(map(str, ['data', *(error.path or [])]))}: {error.message}"
        if not replay.errors:
            yield from _iterate_differences("data", body["data"], replay.data)


def _resolve_response_field(parent: Any, info: graphql.GraphQLResolveInfo, /, **_arguments: Any) -> Any:
    if not isinstance(parent, dict) or info.path.key not in parent:
        raise ValueError("is selected but missing")
    value = parent[info.path.key]
    if str(info.return_type).rstrip("!") == "DateTime" and not isinstance(value, str | None):
        raise ValueError(f"DateTime must be text, not {value!r}")
    return value


def _resolve_response_type(value: dict, info: graphql.GraphQLResolveInfo, abstract: Any) -> str:
    candidates = info.schema.get_possible_types(abstract)
    return (
        value.get("__typename")
        or max(candidates, key=lambda candidate: len(value.keys() & candidate.fields)).name
    )


def _iterate_differences(json_path: str, actual: Any, expected: Any) -> Iterator[str]:
    if isinstance(actual, dict) and isinstance(expected, dict):
        yield from (f"{json_path}.{name}: was not selected" for name in actual if name not in expected)
        for name in expected:
            yield from _iterate_differences(f"{json_path}.{name}", actual.get(name), expected[name])
    elif isinstance(actual, list) and isinstance(expected, list):
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            yield from _iterate_differences(f"{json_path}.{index}", *pair)
    elif actual != expected or isinstance(actual, bool) != isinstance(expected, bool):
        yield f"{json_path}: {actual!r} should be {expected!r}"
