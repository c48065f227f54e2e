"""A small plugin to break on purpose, and a way to serve a sandbox on loopback."""

import socket
import threading
from contextlib import contextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from offlocal.plugin import Id, Plan, Provider, Resource, Secret
from offlocal.plugin.sandbox import SandboxPart, Step

TOKEN = "made-up-credential-of-the-board"
SECRET = "plain words from the tour"


class Board(Resource):
    board_id: Id


def build_board_provider(*steps, faults=None, respond=None, **options):
    """A provider that keeps every rule. Tests add an action that breaks one, and its `steps`."""
    options = {"credentials": ["BOARD_TOKEN"], **options}
    provider = Provider(
        "board", title="Board", resource=Board, base_url="https://board.example.com", **options
    )

    @provider.describe
    async def describe(call):
        return {}

    @provider.action(capability="read")
    async def get_board(call):
        """Read the board."""
        return await call.http.get("/board")

    @provider.action(capability="env_change")
    async def set_board_variable(call, value: Secret):
        """Set its variable."""
        return Plan("Set the variable", lambda: call.http.post("/count", json={"text": value}))

    @provider.sandbox
    def sandbox():
        state = {"count": 0, "locked": False}

        async def serve(request):
            if request.url.path == "/count":
                state["count"] += 1
            state["locked"] |= request.url.path == "/lock"
            custom_response = respond and await respond(request)
            return custom_response or JSONResponse(state if request.url.path == "/board" else {})

        return SandboxPart(
            Starlette(routes=[Route("/{path:path}", serve, methods=["GET", "POST", "DELETE"])]),
            credentials={"BOARD_TOKEN": TOKEN},
            mappings={"staging": {"boardId": "one"}},
            tour=[Step("set_board_variable", {"value": SECRET}), Step("get_board"), *steps],
            faults=faults or {},
        )

    return provider


@contextmanager
def serve_on_loopback(app):
    """Yields the server's address, and the method and path of each request that it got."""
    requests = []

    async def record_request(scope, receive, send):
        requests.append((scope["method"], scope["path"]))
        await app(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(record_request, lifespan="off", log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}", requests
        finally:
            server.should_exit = True
            thread.join()
