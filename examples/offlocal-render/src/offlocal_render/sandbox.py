"""A fake of the part of Render's API that the plugin uses."""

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

type Json = dict[str, Any]
KEY = "made-up-for-the-render-sandbox"
OWNER = "tea-acme"


@dataclass
class Service:
    id: str
    name: str
    numbers: count[int]
    variables: dict[str, str] = field(default_factory=lambda: {"DATABASE_URL": "db.example.com"})
    suspenders: list[str] = field(default_factory=list)
    deploys: list[Json] = field(default_factory=list)
    logs: list[Json] = field(default_factory=list)
    domains: list[Json] = field(default_factory=list)

    def add_deploy(self, commit: str = NEW_COMMIT, *, error: str | None = None, minutes_ago: int = 0) -> Json:
        error = error or (None if "DATABASE_URL" in self.variables else "Error: DATABASE_URL is not set")
        time, number = iso(now() - timedelta(minutes=minutes_ago)), next(self.numbers)
        for previous_deploy in self.deploys:
            if previous_deploy["status"] == "live" and not error:
                previous_deploy["status"] = "deactivated"
        deploy = {"id": f"dep-{number}", "status": "build_failed" if error else "live"}
        self.deploys.insert(0, {**deploy, "commit": {"id": commit}, "createdAt": time, "finishedAt": time})
        label_values = {"level": "error", "type": "build"} if error else {"level": "info", "type": "app"}
        labels = [{"name": name, "value": value} for name, value in label_values.items()]
        line = {"id": f"log-{number}", "timestamp": time, "labels": labels, "message": error or "Listening"}
        self.logs.insert(0, line)
        return self.deploys[0]

    def remove_variable(self) -> None:
        del self.variables["DATABASE_URL"]
        self.add_deploy()


@dataclass
class FakeApi:
    services: dict[str, Service]

    def find_service(self, request: Request) -> Service:
        if request.headers.get("authorization") != f"Bearer {KEY}":
            raise HTTPException(401)
        service_id = request.path_params.get("service") or request.query_params.get("resource")
        if service_id not in self.services or request.query_params.get("ownerId", OWNER) != OWNER:
            raise HTTPException(404)
        return self.services[service_id]

    async def get_service(self, request: Request) -> JSONResponse:
        item = self.find_service(request)
        state = {
            "suspended": "suspended" if item.suspenders else "not_suspended",
            "suspenders": item.suspenders,
        }
        details = {"type": "web_service", "serviceDetails": {"url": f"https://{item.name}.example.com"}}
        return JSONResponse(
            {"id": item.id, "name": item.name, "ownerId": OWNER, "branch": BRANCH} | details | state
        )

    async def list_or_create_deploys(self, request: Request) -> JSONResponse:
        service = self.find_service(request)
        if request.method == "POST":
            deploy = service.add_deploy((await request.json()).get("commitId", NEW_COMMIT))
            return JSONResponse({**deploy, "status": "build_in_progress", "finishedAt": None}, 201)
        return _paginate(request, [{"cursor": item["id"], "deploy": item} for item in service.deploys])

    async def get_deploy(self, request: Request) -> JSONResponse:
        for deploy in self.find_service(request).deploys:
            if deploy["id"] == request.path_params["deploy"]:
                return JSONResponse(deploy)
        raise HTTPException(404)

    async def list_variables(self, request: Request) -> JSONResponse:
        pairs = self.find_service(request).variables.items()
        return _paginate(
            request, [{"cursor": key, "envVar": {"key": key, "value": text}} for key, text in pairs]
        )

    async def set_variable(self, request: Request) -> JSONResponse:
        key, value = request.path_params["key"], (await request.json())["value"]
        self.find_service(request).variables[key] = value
        return JSONResponse({"key": key, "value": value})

    async def roll_back(self, request: Request) -> JSONResponse:
        service, deploy_id = self.find_service(request), (await request.json())["deployId"]
        for deploy in service.deploys:
            if deploy["id"] == deploy_id:
                return JSONResponse(service.add_deploy(deploy["commit"]["id"]), 201)
        raise HTTPException(404)

    async def list_custom_domains(self, request: Request) -> JSONResponse:
        status, domains = request.query_params.get("verificationStatus"), self.find_service(request).domains
        matches = [domain for domain in domains if status in (None, domain["verificationStatus"])]
        return _paginate(request, [{"cursor": item["name"], "customDomain": item} for item in matches])

    async def list_logs(self, request: Request) -> JSONResponse:
        params, limit = request.query_params, int(request.query_params["limit"])
        start, end = (
            params.get("startTime", iso(now() - timedelta(hours=1))),
            params.get("endTime", iso(now())),
        )
        lines = [line for line in self.find_service(request).logs if start <= line["timestamp"] <= end]
        for name in {"level", "type"} & params.keys():
            labels = [{"name": name, "value": value} for value in params.getlist(name)]
            lines = [line for line in lines if any(label in line["labels"] for label in labels)]
        return JSONResponse({"logs": lines[:limit], "hasMore": len(lines) > limit})


def _paginate(request: Request, items: list[Json]) -> JSONResponse:
    cursor = request.query_params.get("cursor")
    start = next((index + 1 for index, item in enumerate(items) if item["cursor"] == cursor), 0)
    return JSONResponse(items[start : start + int(request.query_params.get("limit", 20))])


def _build_app(api: FakeApi) -> Starlette:
    service = "/v1/services/{service}"
    routes = [
        Route(service, api.get_service),
        Route(service + "/deploys", api.list_or_create_deploys, methods=["GET", "POST"]),
        Route(service + "/deploys/{deploy}", api.get_deploy),
        Route(service + "/rollback", api.roll_back, methods=["POST"]),
        Route(service + "/custom-domains", api.list_custom_domains),
        Route(service + "/env-vars", api.list_variables),
        Route(service + "/env-vars/{key}", api.set_variable, methods=["PUT"]),
        Route("/v1/logs", api.list_logs),
    ]
    return Starlette(routes=routes)


def build_sandbox() -> SandboxPart:
    numbers = count(1)
    services = {name: Service(f"srv-{name}", f"acme-{name}", numbers) for name in ("staging", "production")}
    for service in services.values():
        service.add_deploy(GOOD_COMMIT, minutes_ago=30)
    staging = services["staging"]

    def break_build() -> None:
        staging.add_deploy(error="Error: cannot find module './export'")

    return SandboxPart(
        _build_app(FakeApi({service.id: service for service in services.values()})),
        credentials={"RENDER_API_KEY": KEY},
        mappings={name: {"serviceId": service.id} for name, service in services.items()},
        tour=[
            Step("set_render_env_var", {"key": "GREETING", "value": "hello-from-the-tour"}),
            Step("list_render_env_vars"),
            Step("create_render_deploy"),
            Step("list_render_deploys"),
            Step("rollback_render_deploy", {"deployment_id": staging.deploys[0]["id"]}),
        ],
        faults={
            "missing_variable": Fault(staging.remove_variable, "missing_variable"),
            "build_failed": Fault(break_build, "build_failed"),
            "suspended": Fault(lambda: staging.suspenders.append("billing"), "service_suspended"),
        },
        state=services,
    )
