"""The part of Vercel's API that the plugin uses."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha1
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from offlocal.plugin.sandbox import NEW_COMMIT
from offlocal_vercel.resource import Json
from offlocal_vercel.sandbox.errors import ApiError
from offlocal_vercel.sandbox.observability import query_events, query_metrics
from offlocal_vercel.sandbox.state import NAME, PROJECT_ID, TEAM, State, get_target_ids

TOKEN = "-".join(["sandbox", "vercel", "credential"])

_LIST_FIELDS = (
    *("id", "name", "projectId", "ownerId", "team", "url", "type", "creator", "createdAt", "meta", "target"),
    *("inspectorUrl", "customEnvironment", "source", "prebuilt", "manualProvisioning", "readyState"),
    *("readySubstate", "aliasAssigned", "aliasError", "checksConclusion", "errorMessage", "oomReport"),
    *("errorCode", "seatBlock"),
)
_PUBLIC_KEY = re.compile(
    r"((NEXT_|NUXT_|EXPO_)?PUBLIC|VITE|(REACT|VUE|NG)_APP|GATSBY|GRIDSOME|STORYBOOK|REDWOOD_ENV)_"
)


@dataclass(frozen=True)
class ApiRequest:
    state: State
    request: Request
    content: bytes

    @property
    def body(self) -> Json:
        return dict(json.loads(self.content))

    def find_by_path_id(self, items: list[Json]) -> Json:
        return _find_item(items, self.request.path_params["id"])

    @property
    def deployment(self) -> Json:
        return self.find_by_path_id(self.state.deployments)


def _find_item(items: list[Json], identifier: str) -> Json:
    for item in items:
        if identifier in (item["id"], item.get("url"), item.get("slug")):
            return item
    raise ApiError(404, "not_found", f"Could not find {identifier}")


def _build_page(name: str, items: list[Json], next_cursor: int | None = None) -> Json:
    return {name: items, "pagination": {"count": len(items), "next": next_cursor, "prev": None}}


def list_teams(context: ApiRequest) -> Json:
    membership = {"confirmed": True, "role": "OWNER", "createdAt": 0, "created": 0}
    team = {"id": TEAM, "slug": "acme", "name": "Acme", "stagingPrefix": "acme", "creatorId": "user_1"}
    other_fields = {
        "avatar": None,
        "description": None,
        "createdAt": 0,
        "updatedAt": 0,
        "membership": membership,
    }
    settings = {"billing": {"plan": "pro"}, "defaultDeploymentProtection": {}, "limited": False}
    return _build_page("teams", [team | other_fields | settings | {"directorySyncSource": "none"}])


def list_projects(context: ApiRequest) -> Json:
    return _build_page(
        "projects", [context.state.project] if context.request.query_params.get("teamId") == TEAM else []
    )


def get_project(context: ApiRequest) -> Json:
    state, targets = context.state, {}
    if state.serving:
        serving = _find_item(state.deployments, state.serving)
        copied_names = ("id", "createdAt", "createdIn", "name", "plan", "readyState", "type", "url")
        other_fields = {
            "creator": None,
            "deploymentHostname": serving["url"],
            "private": True,
            "userId": "user_1",
        }
        targets["production"] = {name: serving[name] for name in copied_names} | other_fields
    project = {**state.project, "env": state.variables, "targets": targets}
    if context.request.query_params.get("rollbackInfo") != "true":
        project["lastAliasRequest"] = None
    return project


def get_domain_config(context: ApiRequest) -> Json:
    is_misconfigured = context.request.path_params["domain"] in context.state.misconfigured_domains
    return {
        "configuredBy": None if is_misconfigured else "CNAME",
        "misconfigured": is_misconfigured,
        "acceptedChallenges": [],
        "recommendedCNAME": [{"rank": 1, "value": "cname.vercel-dns.com."}],
        "recommendedIPv4": [{"rank": 1, "value": ["192.0.2.21"]}],
    }


def list_shared_variables(context: ApiRequest) -> Json:
    project_id = context.request.query_params.get("projectId")
    records = context.state.shared_variables
    return _build_page("data", [record for record in records if project_id in (None, *record["projectId"])])


def get_deployment(context: ApiRequest) -> Json:
    includes_git_source = context.request.query_params.get("withGitRepoInfo") == "true"
    return {
        name: value
        for name, value in context.deployment.items()
        if includes_git_source or name != "gitSource"
    }


def create_variable(context: ApiRequest) -> Response:
    body = {"target": [], **context.body}
    if body["type"] == "sensitive" and _PUBLIC_KEY.match(body["key"]):
        raise ApiError(400, "bad_request", "A variable with a public prefix cannot be a secret")
    if body.get("gitBranch") and body["target"] != ["preview"]:
        raise ApiError(400, "bad_request", "gitBranch requires the preview target")
    for record in context.state.variables:
        is_same = all(record.get(name) == body.get(name) for name in ("key", "gitBranch"))
        if is_same and get_target_ids(record) & get_target_ids(body):
            raise ApiError(403, "ENV_ALREADY_EXISTS", "A variable with this name already exists")
    return JSONResponse({"created": context.state.add_variable(**body), "failed": []}, 201)


def edit_variable(context: ApiRequest) -> Json:
    record = context.find_by_path_id(context.state.variables)
    record.update(context.body, updatedAt=context.state.advance_clock())
    return record


def delete_variable(context: ApiRequest) -> Json:
    context.state.variables.remove(record := context.find_by_path_id(context.state.variables))
    return record


def list_deployments(context: ApiRequest) -> Json:
    query, matches = context.request.query_params, []
    for deployment in context.state.deployments:
        meta = deployment["meta"]
        filters = {
            "projectId": deployment["projectId"],
            "target": deployment.get("customEnvironment", {}).get("slug")
            or deployment["target"]
            or "preview",
            "state": deployment["readyState"],
            "branch": meta.get("githubCommitRef") or meta.get("gitCommitRef"),
        }
        is_before_cursor = deployment["createdAt"] < float(query.get("until", "inf"))
        if is_before_cursor and all(query.get(name, value) == value for name, value in filters.items()):
            aliases = {"uid": deployment["id"], "created": deployment["createdAt"], "state": filters["state"]}
            matches.append({name: deployment[name] for name in _LIST_FIELDS if name in deployment} | aliases)
    limit = int(query.get("limit", 20))
    return _build_page(
        "deployments", matches[:limit], matches[limit - 1]["created"] if matches[limit:] else None
    )


def create_deployment(context: ApiRequest) -> Json:
    state, body = context.state, context.body
    if body.get("project") not in (PROJECT_ID, NAME) or body.get("target") not in (None, "production"):
        raise ApiError(400, "bad_request", "Invalid project or target")
    if missing := [file["sha"] for file in body.get("files", []) if file["sha"] not in state.files]:
        raise ApiError(400, "missing_files", "Missing files", missing=missing)
    is_confirmed = context.request.query_params.get("skipAutoDetectionConfirmation") == "1"
    if "files" in body and not state.project.get("framework") and not is_confirmed:
        raise ApiError(400, "missing_project_settings", "Confirm the detected framework")
    ref = sha = None
    extra_fields: Json = {}
    if source := body.get("gitSource"):
        ref, sha = source.get("ref"), source.get("sha", NEW_COMMIT)
    elif "deploymentId" in body:
        original = _find_item(state.deployments, body["deploymentId"])
        ref = original["meta"].get("githubCommitRef") or original["meta"].get("gitCommitRef")
        sha = NEW_COMMIT if body.get("withLatestCommit") else original["meta"].get("githubCommitSha")
        if original.get("prebuilt"):
            extra_fields["prebuilt"] = True
    elif "gitMetadata" in body:
        ref = body["gitMetadata"].get("commitRef")
        extra_fields["meta"] = {"gitCommitRef": ref}
    if custom := body.get("customEnvironmentSlugOrId"):
        extra_fields["customEnvironment"] = _find_item(state.custom_environments, custom)
    deployment = state.deploy(
        body.get("target") if state.deployments else "production", ref, sha, **extra_fields
    )
    deployment["meta"] |= body.get("meta", {})
    deployment["source"] = (
        "api-trigger-git-deploy" if source else "redeploy" if "deploymentId" in body else "cli"
    )
    queued = {
        name: value for name, value in deployment.items() if name not in ("errorMessage", "readySubstate")
    }
    return queued | {"status": "QUEUED", "readyState": "QUEUED", "aliasAssigned": False}


def cancel_deployment(context: ApiRequest) -> Json:
    if context.deployment["readyState"] != "BUILDING":
        raise ApiError(400, "bad_request", "The deployment has finished")
    context.deployment.update(status="CANCELED", readyState="CANCELED")
    return context.deployment


def stream_runtime_logs(context: ApiRequest) -> Response:
    row = {"rowId": "1", "level": "info", "source": "serverless", "message": "Listed 20 contacts"}
    request = {"requestMethod": "GET", "requestPath": "/api/contacts", "responseStatusCode": 200}
    other_fields = {"timestampInMs": context.deployment["createdAt"], "domain": context.deployment["url"]}
    line = json.dumps({**row, **request, **other_fields, "messageTruncated": False})
    return Response(line + "\n", media_type="application/stream+json")


def upload_file(context: ApiRequest) -> Json:
    digest = sha1(context.content, usedforsecurity=False).hexdigest()
    if digest != context.request.headers.get("x-vercel-digest"):
        raise ApiError(400, "invalid_digest", "The digest does not match the file")
    context.state.files[digest] = context.content
    return {"urls": []}


def switch_production(context: ApiRequest) -> Response:
    context.state.switch_production(context.deployment, context.request.url.path.split("/")[-2])
    return Response(status_code=201)


def unpause_project(context: ApiRequest) -> Response:
    context.state.project.update(paused=False, autoAssignCustomDomains=True)
    return Response()


_ROUTES: dict[str, Callable[[ApiRequest], Any]] = {
    "GET /v2/teams": list_teams,
    "GET /v10/projects": list_projects,
    "GET /v9/projects/{project}": get_project,
    "GET /v9/projects/{project}/domains": lambda context: _build_page("domains", context.state.domains),
    "GET /v9/projects/{project}/custom-environments": lambda context: {
        "accountLimit": {"total": 12},
        "environments": context.state.custom_environments,
    },
    "GET /v10/projects/{project}/env": lambda context: {
        "envs": context.state.variables,
        "hiddenProductionEnvCount": 0,
    },
    "POST /v10/projects/{project}/env": create_variable,
    "PATCH /v9/projects/{project}/env/{id}": edit_variable,
    "DELETE /v9/projects/{project}/env/{id}": delete_variable,
    "GET /v6/deployments": list_deployments,
    "GET /v7/deployments": list_deployments,
    "GET /v6/domains/{domain}/config": get_domain_config,
    "GET /v1/env": list_shared_variables,
    "POST /v1/observability/events": lambda context: query_events(context.state, context.body),
    "POST /v1/observability/metrics": lambda context: query_metrics(context.state, context.body),
    "POST /v1/projects/{project}/unpause": unpause_project,
    "POST /v13/deployments": create_deployment,
    "GET /v13/deployments/{id}": get_deployment,
    "PATCH /v12/deployments/{id}/cancel": cancel_deployment,
    "GET /v3/deployments/{id}/events": lambda context: context.state.events[context.deployment["id"]],
    "GET /v1/projects/{project}/deployments/{id}/runtime-logs": stream_runtime_logs,
    "POST /v2/files": upload_file,
    "POST /v10/projects/{project}/promote/{id}": switch_production,
    "POST /v1/projects/{project}/rollback/{id}": switch_production,
}


def _build_route(state: State, operation: str, handler: Callable[[ApiRequest], Any]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            if request.headers.get("authorization") != f"Bearer {TOKEN}":
                raise ApiError(403, "forbidden", "Not authorized")
            in_team = request.query_params.get("teamId") == TEAM or handler in (list_teams, list_projects)
            if not in_team or request.path_params.get("project", NAME) not in (PROJECT_ID, NAME):
                raise ApiError(404, "not_found", "Could not find the project")
            result = handler(ApiRequest(state, request, await request.body()))
        except ApiError as error:
            return error.response
        return result if isinstance(result, Response) else JSONResponse(result)

    method, path = operation.split()
    return Route(path, endpoint, methods=[method])


def build_application(state: State) -> Starlette:
    return Starlette(routes=[_build_route(state, *item) for item in _ROUTES.items()])
