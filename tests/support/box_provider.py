"""A tiny provider with one action of each kind, and its API in memory."""

from typing import Any

import httpx

from offlocal.plugin import Call, LogLine, LogQuery, Logs, Plan, Provider, Resource, Secret, Segments, Since

TOKEN = "-".join(["box", "canary", "credential"])
CLIENT_TOKEN = "-".join(["client", "canary", "credential"])
IDS = {"shop": "box_prod", "trial": "box_stage"}
"""Each of these boxes has a name and an id."""


class Box(Resource):
    id: str
    live: bool | None = None

    def is_live(self) -> bool:
        return bool(self.live)


provider = Provider("box", title="Box", resource=Box, base_url="https://box.test", credentials=["BOX_TOKEN"])


@provider.describe
async def describe_box(call):
    return await call.http.get("/boxes/{}", call.resource.id)


@provider.identify
async def identify_box(call):
    box = await call.once(describe_box)
    return {box["id"], box["name"]}


@provider.logs
async def read_logs(call, query):
    lines = await call.http.get("/boxes/{}/logs", call.resource.id)
    return Logs(query, [LogLine(*line) for line in lines])


@provider.action(capability="read")
async def box_logs(call: Call[Box], since: Since | None = None):
    """Read logs."""
    return await read_logs(call, LogQuery(since=since))


@provider.action(capability="read", untrusted=True)
async def read_box(call: Call[Box], file_path: str = ""):
    """Read a file."""
    return await call.http.get("/boxes/{}/files/{}", call.resource.id, Segments(file_path))


@provider.action(capability="read")
async def watch_box(call: Call[Box]):
    """Read a stream."""
    return {"text": (await call.http.stream("/boxes/{}/stream", call.resource.id, seconds=0.3)).text}


@provider.action(capability="read")
async def download_box(call: Call[Box]):
    """Read the end of a large file."""
    return {"text": (await call.http.download("/boxes/{}/archive", call.resource.id, tail=1000)).text}


def build_change_plan(call, summary, *bodies, **options):
    async def perform():
        return [await call.http.post("/boxes/{}/changes", call.resource.id, json=body) for body in bodies][-1]

    return Plan(summary, perform, **options)


@provider.action(capability="write", may_need=("destructive_sql",))
async def write_box(
    call: Call[Box],
    text: str = "x",
    count: int = 1,
    tags: list[str] | None = None,
    options: dict[str, Any] | None = None,
):
    """Send `count` changes. The options stand for what a real plugin would find out."""
    body = {"text": text, "tags": tags}
    return build_change_plan(
        call, f"Write {text}", *[body] * count, check_with="Read the box.", **(options or {})
    )


@provider.action(capability="write")
async def pay_box(call: Call[Box], text: str = "x"):
    """Write with an idempotency key."""
    return build_change_plan(call, f"Pay {text}", {"text": text}, idempotency_header="Idempotency-Key")


@provider.action(capability="deploy")
async def ship_box(call: Call[Box]):
    """Look the head up, and deploy it."""
    box = await call.once(describe_box)
    head = {"commit": box["head"]}
    return build_change_plan(call, "Ship", head, content=head, preview=head, needs_approval=box.get("doubt"))


@provider.action(capability="env_change")
async def set_box_variable(call: Call[Box], key: str, value: Secret):
    """Set a variable."""
    return build_change_plan(call, f"Set {key}", {"key": key, "text": value})


@provider.action(capability="delete")
async def empty_box(call: Call[Box]):
    """Delete what is in it."""
    await call.once(describe_box)
    return build_change_plan(call, "Empty it", {"text": "empty"})


@provider.action(capability="read")
async def undeclared_write(call: Call[Box]):
    """Declares a read and writes."""
    return await call.http.post("/boxes/{}/changes", call.resource.id, json={})


@provider.action(capability="write")
async def write_while_planning(call: Call[Box]):
    """Writes while it plans."""
    return build_change_plan(call, "Too late", await undeclared_write(call))


class BoxApi:
    def __init__(self):
        self.box = {"head": "c1"}
        self.responses = []
        """Responses to return and exceptions to raise, in order, before the default responses."""

    def __call__(self, request):
        if self.responses:
            if isinstance(response := self.responses.pop(0), Exception):
                raise response
            return response
        _, _, box, *rest = request.url.path.split("/")
        if rest:
            return httpx.Response(200, json=[] if rest == ["logs"] else {"done": True})
        identity = IDS.get(box, box)
        name = next((name for name, box_id in IDS.items() if box_id == identity), identity)
        return httpx.Response(200, json={"id": identity, "name": name, **self.box})


def configure_server(server):
    server.api = BoxApi()
    server.intercept(server.api)
    server.map("box", "staging", {"id": "box_stage"})
    server.map("box", "production", {"id": "box_prod"})
    return server
