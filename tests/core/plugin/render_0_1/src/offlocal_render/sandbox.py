"""A stand-in for the part of Render's API that the plugin uses."""

from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from offlocal.plugin import iso, now
from offlocal.plugin.sandbox import BRANCH, GOOD_COMMIT, NEW_COMMIT, Fault, SandboxPart, Step

Json = dict[str, Any]
KEY = "made-up-for-the-render-sandbox"
OWNER = "tea-acme"


@dataclass
class Service:
    id: str
    name: str
    numbers: "count[int]"
    variables: dict[str, str] = field(default_factory=lambda: {"DATABASE_URL": "db.example.com"})
    suspenders: list[str] = field(default_factory=list)
    deploys: list[Json] = field(default_factory=list)
    logs: list[Json] = field(default_factory=list)

    def deploy(self, commit: str = NEW_COMMIT, *, error: str | None = None, minutes_ago: int = 0) -> Json:
        error = error or (None if "DATABASE_URL" in self.variables else "Error: DATABASE_URL is not set")
        time, number = iso(now() - timedelta(minutes=minutes_ago)), next(self.numbers)
        for earlier in self.deploys:
            if earlier["status"] == "live" and not error:
                earlier["status"] = "deactivated"
        deploy = {"id": f"dep-{number}", "status": "build_failed" if error else "live"}
        self.deploys.insert(0, {**deploy, "commit": {"id": commit}, "createdAt": time, "finishedAt": time})
        labels = [{"name": "level", "value": "error" if error else "info"}]
        line = {"id": f"log-{number}", "timestamp": time, "labels": labels, "message": error or "Listening"}
        self.logs.insert(0, line)
        return self.deploys[0]

    def lose_variable(self) -> None:
        del self.variables["DATABASE_URL"]
        self.deploy()


@dataclass
class Api:
    services: dict[str, Service]

    def find(self, request: Request) -> Service:
        if request.headers.get("authorization") != f"Bearer {KEY}":
            raise HTTPException(401)
        wanted = request.path_params.get("service") or request.query_params.get("resource")
        if wanted not in self.services or request.query_params.get("ownerId", OWNER) != OWNER:
            raise HTTPException(404)
        return self.services[wanted]

    async def service(self, request: Request) -> JSONResponse:
        one = self.find(request)
        state = {
            "suspended": "suspended" if one.suspenders else "not_suspended",
            "suspenders": one.suspenders,
        }
        kind = {"type": "web_service", "serviceDetails": {"url": f"https://{one.name}.example.com"}}
        return JSONResponse(
            {"id": one.id, "name": one.name, "ownerId": OWNER, "branch": BRANCH} | kind | state
        )

    async def deploys(self, request: Request) -> JSONResponse:
        service = self.find(request)
        if request.method == "POST":
            return JSONResponse({**service.deploy(), "status": "build_in_progress", "finishedAt": None}, 201)
        return _page(request, [{"cursor": one["id"], "deploy": one} for one in service.deploys])

    async def deploy(self, request: Request) -> JSONResponse:
        for deploy in self.find(request).deploys:
            if deploy["id"] == request.path_params["deploy"]:
                return JSONResponse(deploy)
        raise HTTPException(404)

    async def variables(self, request: Request) -> JSONResponse:
        pairs = self.find(request).variables.items()
        return _page(request, [{"cursor": key, "envVar": {"key": key, "value": text}} for key, text in pairs])

    async def variable(self, request: Request) -> JSONResponse:
        key, value = request.path_params["key"], (await request.json())["value"]
        self.find(request).variables[key] = value
        return JSONResponse({"key": key, "value": value})

    async def logs(self, request: Request) -> JSONResponse:
        given, limit = request.query_params, int(request.query_params["limit"])
        start, end = given.get("startTime", iso(now() - timedelta(hours=1))), given.get("endTime", iso(now()))
        lines = [line for line in self.find(request).logs if start <= line["timestamp"] <= end]
        return JSONResponse({"logs": lines[:limit], "hasMore": len(lines) > limit})


def _page(request: Request, items: list[Json]) -> JSONResponse:
    cursor = request.query_params.get("cursor")
    start = next((index + 1 for index, item in enumerate(items) if item["cursor"] == cursor), 0)
    return JSONResponse(items[start : start + int(request.query_params.get("limit", 20))])


def _application(api: Api) -> Starlette:
    service = "/v1/services/{service}"
    routes = [
        Route(service, api.service),
        Route(service + "/deploys", api.deploys, methods=["GET", "POST"]),
        Route(service + "/deploys/{deploy}", api.deploy),
        Route(service + "/env-vars", api.variables),
        Route(service + "/env-vars/{key}", api.variable, methods=["PUT"]),
        Route("/v1/logs", api.logs),
    ]
    return Starlette(routes=routes)


def build() -> SandboxPart:
    numbers = count(1)
    services = {name: Service(f"srv-{name}", f"acme-{name}", numbers) for name in ("staging", "production")}
    for service in services.values():
        service.deploy(GOOD_COMMIT, minutes_ago=30)
    staging = services["staging"]

    def break_build() -> None:
        staging.deploy(error="Error: cannot find module './export'")

    return SandboxPart(
        _application(Api({service.id: service for service in services.values()})),
        credentials={"RENDER_API_KEY": KEY},
        mappings={name: {"serviceId": service.id} for name, service in services.items()},
        tour=[
            Step("set_render_env_var", {"key": "GREETING", "value": "hello-from-the-tour"}),
            Step("list_render_env_vars"),
            Step("create_render_deploy"),
            Step("list_render_deploys"),
        ],
        faults={
            "missing_variable": Fault(staging.lose_variable, "missing_variable"),
            "build_failed": Fault(break_build, "build_failed"),
            "suspended": Fault(lambda: staging.suspenders.append("billing"), "service_suspended"),
        },
        state=services,
    )
