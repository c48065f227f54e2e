"""Run a GraphQL document on plain objects. The sandbox ships without Railway's schema."""

from typing import Any

import graphql
from pydantic.alias_generators import to_snake

from offlocal_railway.declaration import Json

TRACE_ID = "7992771584715554281"


class ResolverError(Exception):
    """Returned as Railway does: HTTP 200 with `errors`."""


def execute_query(root: object, query: str, variables: Json | None) -> Json:
    definitions = graphql.parse(query).definitions
    fragments = {
        definition.name.value: definition
        for definition in definitions
        if isinstance(definition, graphql.FragmentDefinitionNode)
    }
    operation = next(
        definition for definition in definitions if isinstance(definition, graphql.OperationDefinitionNode)
    )

    def get_arguments(node: graphql.FieldNode | graphql.DirectiveNode) -> Json:
        values = {
            to_snake(argument.name.value): graphql.value_from_ast_untyped(argument.value, variables)
            for argument in node.arguments or ()
        }
        return {name: value for name, value in values.items() if value is not graphql.Undefined}

    def resolve_selections(value: Any, selections: graphql.SelectionSetNode | None) -> Any:
        if value is None or selections is None:
            return value
        if isinstance(value, list):
            return [resolve_selections(item, selections) for item in value]
        result: Json = {}
        for node in selections.selections:
            if isinstance(node, graphql.FragmentSpreadNode):
                result |= resolve_selections(value, fragments[node.name.value].selection_set)
            elif isinstance(node, graphql.FieldNode) and all(
                get_arguments(directive)["if"] for directive in node.directives or ()
            ):
                field = _get_field(value, node.name.value)
                field = field(**get_arguments(node)) if callable(field) else field
                result[(node.alias or node.name).value] = resolve_selections(field, node.selection_set)
        return result

    try:
        return {"data": resolve_selections(root, operation.selection_set)}
    except ResolverError as error:
        extensions = {"code": "INTERNAL_SERVER_ERROR", "traceId": TRACE_ID}
        return {"errors": [{"message": str(error), "extensions": extensions}], "data": None}


def _get_field(parent: Any, name: str) -> Any:
    return parent[name] if isinstance(parent, dict) else getattr(parent, to_snake(name))
