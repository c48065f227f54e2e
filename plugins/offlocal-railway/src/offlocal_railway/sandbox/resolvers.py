"""The fields of Railway's Query and Mutation that the plugin uses, with the access of one token."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from offlocal.plugin import now
from offlocal.plugin.sandbox import BRANCH, PROJECT, REPOSITORY
from offlocal_railway.declaration import Json
from offlocal_railway.sandbox.executor import ResolverError
from offlocal_railway.sandbox.state import (
    ACCOUNT_TOKEN,
    DEFAULT_METRICS,
    PROJECT_ID,
    PROJECT_TOKENS,
    WORKSPACE,
    WORKSPACE_TOKEN,
    State,
)
from offlocal_railway.sandbox.telemetry import count_requests, filter_rows, sample_series

_CANCELLABLE_STATUSES = ("NEEDS_APPROVAL", "WAITING", "QUEUED", "INITIALIZING", "BUILDING", "DEPLOYING")


class Resolvers:
    def __init__(self, state: State, headers: Mapping[str, str]) -> None:
        self._state = state
        self._has_bearer_token = headers.get("authorization") in (
            f"Bearer {ACCOUNT_TOKEN}",
            f"Bearer {WORKSPACE_TOKEN}",
        )
        scoped_environments = [
            environment_id
            for environment_id, token in PROJECT_TOKENS.items()
            if token == headers.get("project-access-token")
        ]
        self._accessible_environments = (
            list(state.environments) if self._has_bearer_token else scoped_environments
        )

    def project_token(self) -> Json:
        _require(self._accessible_environments and not self._has_bearer_token, "Project Token not found")
        return {"projectId": PROJECT_ID, "environmentId": self._accessible_environments[0]}

    def api_token(self) -> Json:
        _require(self._has_bearer_token)
        return {"workspaces": [{"id": WORKSPACE}]}

    def projects(self, workspace_id: str, **page: Any) -> Json:
        _require(self._has_bearer_token and workspace_id == WORKSPACE)
        return _paginate([self.project(PROJECT_ID)], **page)

    def project(self, id: str) -> Json:
        state = self._state
        _require((self._accessible_environments or state.public) and id == PROJECT_ID)
        environments = [
            {"id": key, "name": name, "isEphemeral": key in state.ephemeral, "deletedAt": None}
            for key, name in state.environments.items()
        ]
        services = [{"id": key, "name": name, "deletedAt": None} for key, name in state.services.items()]
        return {
            "id": id,
            "name": PROJECT,
            "isPublic": state.public,
            "deletedAt": None,
            "primaryEnvironmentId": environments[0]["id"],
            "environments": _paginate(environments),
            "services": _paginate(services),
        }

    def environment(self, id: str, project_id: str) -> Json:
        _require(id in self._accessible_environments and project_id == PROJECT_ID)
        variables = [
            {"name": name, "serviceId": service, "isSealed": False}
            | self._state.get_variable_times(environment, service, name)
            for (environment, service), names in self._state.variables.items()
            for name in names
            if environment == id
        ]
        instances = [
            self.service_instance(id, service_id)
            for service_id in self._state.services
            if (id, service_id) in self._state.variables
        ]
        return {
            "variables": partial(_paginate, variables),
            "volumeInstances": partial(_paginate, self._state.volumes.get(id, [])),
            "serviceInstances": partial(_paginate, instances),
        }

    def service_instance(self, environment_id: str, service_id: str) -> Json:
        _require(environment_id in self._accessible_environments)
        _require((environment_id, service_id) in self._state.variables, "ServiceInstance not found")
        deployments = self._state.list_deployments(environment_id, service_id)
        return {
            "id": f"{environment_id}.{service_id}",
            "serviceId": service_id,
            "serviceName": self._state.services[service_id],
            "deletedAt": None,
            "cronSchedule": None,
            "source": {"repo": REPOSITORY, "image": None},
            "latestDeployment": next(iter(deployments), None),
            "activeDeployments": [
                deployment for deployment in deployments if deployment["status"] == "SUCCESS"
            ],
        }

    def domains(self, project_id: str, environment_id: str, service_id: str) -> Json:
        self.service_instance(environment_id, service_id)
        return {
            "serviceDomains": [
                {"domain": self._state.get_domain(environment_id, service_id), "targetPort": None}
            ],
            "customDomains": self._state.custom_domains.get((environment_id, service_id), []),
        }

    def deployments(self, input: Json, **page: Any) -> Json:
        _require(input["environmentId"] in self._accessible_environments)
        return _paginate(self._state.list_deployments(input["environmentId"], input["serviceId"]), **page)

    def deployment(self, id: str) -> Json:
        _require(self._accessible_environments)
        matches = [deployment for deployment in self._state.deployments if deployment["id"] == id]
        _require(matches, "Deployment not found")
        _require(matches[0]["environmentId"] in self._accessible_environments)
        return matches[0]

    def deployment_events(self, id: str, **page: Any) -> Json:
        return _paginate(self.deployment(id)["events"], **page)

    def deployment_triggers(self, project_id: str, environment_id: str, service_id: str) -> Json:
        self.service_instance(environment_id, service_id)
        return _paginate([{"branch": BRANCH}])

    def build_logs(self, deployment_id: str, **window: Any) -> list[Json]:
        return filter_rows(self.deployment(deployment_id)["build"], **window)

    def deployment_logs(self, deployment_id: str, **window: Any) -> list[Json]:
        return filter_rows(self.deployment(deployment_id)["output"], **window)

    def environment_logs(self, environment_id: str, **window: Any) -> list[Json]:
        _require(environment_id in self._accessible_environments)
        rows = (
            row | {"tags": {"serviceId": deployment["serviceId"], "deploymentId": deployment["id"]}}
            for deployment in reversed(self._state.deployments)
            if deployment["environmentId"] == environment_id
            for row in deployment["output"]
        )
        return _filter_anchored_rows(rows, **window)

    def http_logs(self, deployment_id: str, **window: Any) -> list[Json]:
        return _filter_anchored_rows(self.deployment(deployment_id)["requests"], **window)

    def http_metrics_grouped_by_status(
        self, environment_id: str, service_id: str, **window: Any
    ) -> list[Json]:
        self.service_instance(environment_id, service_id)
        deployments = self._state.list_deployments(environment_id, service_id)
        return count_requests((row for deployment in deployments for row in deployment["requests"]), **window)

    def metrics(
        self,
        environment_id: str,
        service_id: str,
        measurements: list[str],
        start_date: str,
        sample_rate_seconds: int,
        project_id: str,
    ) -> list[Json]:
        self.service_instance(environment_id, service_id)
        series = DEFAULT_METRICS | self._state.metrics.get((environment_id, service_id), {})
        return [
            {"measurement": name, "values": sample_series(series[name], start_date, sample_rate_seconds)}
            for name in measurements
        ]

    def service_instance_deploy_v2(self, environment_id: str, service_id: str, commit_sha: str = "") -> Any:
        self.service_instance(environment_id, service_id)
        commits = [commit for commit in self._state.commits if commit.startswith(commit_sha)]
        _require(commits, "Commit not found")
        return self._state.deploy(environment_id, service_id, commits[0])["id"]

    def service_instance_deploy(self, environment_id: str, service_id: str, latest_commit: bool) -> bool:
        commit = self._state.commits[-1] if latest_commit else ""
        return bool(self.service_instance_deploy_v2(environment_id, service_id, commit))

    def deployment_cancel(self, id: str) -> bool:
        deployment = self.deployment(id)
        _require(deployment["status"] in _CANCELLABLE_STATUSES, "Deployment cannot be cancelled")
        deployment["status"] = "REMOVED"
        return True

    def deployment_redeploy(self, id: str) -> Json:
        source_deployment = self.deployment(id)
        return self._state.deploy(
            source_deployment["environmentId"],
            source_deployment["serviceId"],
            source_deployment["meta"]["commitHash"],
        )

    def deployment_restart(self, id: str) -> bool:
        return self.deployment(id)["status"] in ("SUCCESS", "CRASHED")

    def deployment_rollback(self, id: str) -> bool:
        source_deployment = self.deployment(id)
        _require(source_deployment["canRollback"], "Deployment cannot be rolled back")
        self._state.variables[source_deployment["environmentId"], source_deployment["serviceId"]] = dict(
            source_deployment["variables"]
        )
        return bool(self.deployment_redeploy(id))

    def variable_upsert(self, input: Json) -> bool:
        self._require_environment(input)
        self._state.set_variable(
            input["environmentId"], input.get("serviceId"), input["name"], input["value"], now()
        )
        deployments = self._state.list_deployments(input["environmentId"], input.get("serviceId", ""))
        if deployments and not input.get("skipDeploys"):
            self.deployment_redeploy(deployments[0]["id"])
        return True

    def variable_delete(self, input: Json) -> bool:
        self._require_environment(input)
        variables = self._state.variables.get((input["environmentId"], input.get("serviceId")), {})
        return variables.pop(input["name"], None) is not None

    def _require_environment(self, input: Json) -> None:
        _require(input["environmentId"] in self._accessible_environments and input["projectId"] == PROJECT_ID)


def _require(condition: object, message: str = "Not Authorized") -> None:
    if not condition:
        raise ResolverError(message)


def _paginate(items: list[Json], first: int = 500, after: str = "0") -> Json:
    _require(after.isdecimal(), "Invalid cursor")
    end = int(after) + first
    return {
        "edges": [{"node": item} for item in items[int(after) : end]],
        "pageInfo": {"hasNextPage": end < len(items), "endCursor": str(end)},
    }


def _filter_anchored_rows(rows: Iterable[Json], filter: str = "", **window: Any) -> list[Json]:
    limit = window.get("limit") or window["before_limit"]
    return filter_rows(rows, limit, window.get("before_date"), window.get("anchor_date"), filter)
