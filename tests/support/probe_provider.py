"""A provider whose actions run a test's handler, and a local provider."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from offlocal.plugin import Plan, Provider, Resource, Secret
from tests.support import box_provider

TOKEN = "-".join(["probe", "canary", "credential"])


class ProbeResource(box_provider.Box):
    variable: str | None = None

    def canonical_keys(self, environment):
        return {self.id}

    def credential_variables(self):
        return (self.variable,) if self.variable else None


class Point(BaseModel):
    x: int


def build_provider(handler, **options):
    """It cannot tell a name from an id. `handler(call)` gives each action's result."""
    declaration = {"credentials": ["PROBE_TOKEN", "PROBE_LIVE_TOKEN"], "settings": ["PROBE_TEAM"]} | options
    provider = Provider(
        "probe", title="Probe", resource=ProbeResource, base_url="https://box.test", **declaration
    )
    provider.describe(lambda call: handler(call))

    @provider.action(capability="read", narrow="Name one.")
    async def look(call):
        """Read."""
        return await handler(call)

    @provider.action(capability="read", whole_account=True, unavailable=lambda environ: environ.get("OFF"))
    async def look_around(call):
        """Read beyond the mapping."""
        return await handler(call)

    @provider.action(capability="read", may_need=("write",))
    async def query(call, sql: str = ""):
        """Read or write, as the plan says."""
        return await handler(call)

    @provider.action(capability="write")
    async def act(call, text: str = "", value: Secret | None = None):
        """Write."""
        return await handler(call)

    @provider.action(capability="read")
    async def echo(
        call,
        names: Annotated[list[str], Field(max_length=9)] | None = None,
        point: None | Point = None,  # noqa: RUF036
        data: dict[str, Any] | None = None,
        anything: Any = None,
        camelCase: str | None = None,  # noqa: N803
    ):
        """Answer with the arguments."""
        return {"got": [names, point and point.x, data, anything, camelCase]}

    return provider


def build_plan_handler(summary="Act", **options):
    """A handler that plans one change."""

    async def handler(call):
        return box_provider.build_change_plan(call, summary, {}, **options)

    return handler


def build_value_handler(compute_value):
    async def handler(call):
        return compute_value(call)

    return handler


class DiskResource(Resource):
    path: str | None = None


def build_disk_provider(in_use=True):
    provider = Provider("disk", title="Disk", resource=DiskResource, local=lambda *_: in_use)
    describe = provider.describe(build_value_handler(lambda call: {"by_person": call.mapped_by_person}))

    @provider.action(capability="write")
    async def touch(call):
        """Change this machine."""
        return Plan("Touch", lambda: describe(call))

    return provider
