"""gql on top of the guard's HTTP client. Imported with the first request, since gql is slow to load."""

from collections.abc import AsyncGenerator
from functools import cache

from gql import Client, GraphQLRequest, gql
from gql.transport import AsyncTransport
from graphql import ExecutionResult, FieldNode, OperationType, get_operation_ast

from offlocal.plugin import Api, Auth
from offlocal_railway.declaration import Json
from offlocal_railway.errors import build_no_data_error

_parse = cache(gql)


class GuardedTransport(AsyncTransport):
    def __init__(self, http: Api, auth: Auth) -> None:
        self._http, self._auth = http, auth

    async def connect(self) -> None:
        """The guard owns the connection."""

    async def close(self) -> None:
        """The guard owns the connection."""

    async def execute(self, request: GraphQLRequest) -> ExecutionResult:
        # The operation type decides whether this is a read, so no caller can mark a mutation as a read.
        operation = get_operation_ast(request.document)
        is_query = operation is not None and operation.operation is OperationType.QUERY
        body = await self._http.post("", json=request.payload, read=is_query, auth=self._auth)
        root_field = operation.selection_set.selections[0] if operation and is_query else None
        if (
            isinstance(root_field, FieldNode)
            and (root_field.alias or root_field.name).value not in body["data"]
        ):
            raise build_no_data_error()
        return ExecutionResult(data=body["data"])

    def subscribe(self, request: GraphQLRequest) -> AsyncGenerator[ExecutionResult]:
        raise NotImplementedError("Subscriptions need a WebSocket, which would bypass the guard.")


async def execute_document(http: Api, auth: Auth, document: str, variables: Json) -> Json:
    # The guard sets the deadline; gql's own would cancel a mutation without marking it unknown.
    async with Client(transport=GuardedTransport(http, auth), execute_timeout=None) as session:
        data: Json = await session.execute(GraphQLRequest(_parse(document), variable_values=variables))
    return data
