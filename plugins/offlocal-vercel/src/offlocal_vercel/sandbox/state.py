"""The sample project, in the shapes of Vercel's API."""

from datetime import timedelta
from itertools import count
from typing import Any

from offlocal.plugin import now
from offlocal.plugin.sandbox import BRANCH, GOOD_COMMIT, NEW_COMMIT, REPOSITORY
from offlocal_vercel.resource import Json

PROJECT_ID, NAME, TEAM = "prj_acmeweb", "acme-web", "team_acme"
SLOW_BRANCH = "slow-build"
"""Its builds run until they are cancelled. All other builds finish immediately."""

_FIRST_COMMIT = "1d6e83b5f27a04c9e8b1d3a6c50f7e92b4a8d061"
_MESSAGES = {
    _FIRST_COMMIT: "Start the app",
    GOOD_COMMIT: "Add the contact list",
    NEW_COMMIT: "Store invoices in the database",
}
_MINUTE = 60_000


class State:
    def __init__(self) -> None:
        self.variables: list[Json] = []
        self.deployments: list[Json] = []
        """Newest first."""
        self.events: dict[str, list[Json]] = {}
        self.runtime_events: list[Json] = []
        self.requests: list[Json] = []
        self.has_observability_plus = True
        self.misconfigured_domains: set[str] = set()
        self.log_retention = timedelta(days=30)
        self.shared_variables: list[Json] = []
        self.files: dict[str, bytes] = {}
        self.broken_commits: set[str] = set()
        self.required_variable: str | None = "DATABASE_URL"
        self.custom_environments: list[Json] = []
        self.serving: str | None = None
        self._variable_numbers, self._timestamp = count(1), 0
        self.project = _build_project()
        self.domains = [
            {"name": name, "apexName": "example.com", "projectId": PROJECT_ID, "verified": True, **fields}
            for name, fields in [("crm.example.com", {}), ("staging.example.com", {"gitBranch": "staging"})]
        ]
        self.add_variable("NEXT_PUBLIC_APP_NAME", "Acme CRM", ["production", "preview"], minutes_ago=4000)
        for target in ("production", "preview"):
            self.add_variable(
                "DATABASE_URL", f"postgres://db.example.com/{target}", [target], minutes_ago=4000
            )
        self.deploy("production", BRANCH, _FIRST_COMMIT, minutes_ago=3000)
        self.deploy(None, "staging", GOOD_COMMIT, minutes_ago=1500)
        self.deploy("production", BRANCH, GOOD_COMMIT, minutes_ago=1440)
        for deployment in self.deployments[:2]:
            self.add_runtime_log(deployment, "info", "Listed 20 contacts", minutes_ago=10)
            self.add_request(deployment, 200, minutes_ago=10)

    def add_variable(
        self, key: str, value: str, target: list[str], *, minutes_ago: float = 0, **extra_fields: object
    ) -> Json:
        timestamps = dict.fromkeys(["createdAt", "updatedAt"], self.advance_clock(minutes_ago))
        record = {"id": f"var_{next(self._variable_numbers)}", "key": key, "value": value, "target": target}
        self.variables.append(
            {**record, **timestamps, "type": "encrypted", "securityIssues": [], **extra_fields}
        )
        return self.variables[-1]

    def deploy(
        self,
        target: str | None,
        ref: str | None,
        sha: str | None,
        *,
        minutes_ago: float = 0,
        status: str | None = None,
        **extra_fields: Any,
    ) -> Json:
        """Build immediately. The build fails if the commit is broken or `required_variable` is unset."""
        number = len(self.deployments) + 1
        meta = {"Ref": ref, "Sha": sha, "Message": _MESSAGES.get(sha or "")}
        errors = self._get_build_errors(
            extra_fields.get("customEnvironment", {}).get("id") or target or "preview", ref, sha
        )
        status = status or ("BUILDING" if ref == SLOW_BRANCH else "ERROR" if errors else "READY")
        deployment = {
            **_build_deployment(number, self.advance_clock(minutes_ago)),
            "target": target,
            "status": status,
            "readyState": status,
            "aliasAssigned": status == "READY",
            "meta": {f"githubCommit{name}": value for name, value in meta.items() if value},
            **({"errorMessage": 'Command "npm run build" exited with 1'} if status == "ERROR" else {}),
            **extra_fields,
        }
        self.deployments.insert(0, deployment)
        lines = [("command", "npm run build"), ("stdout", "Creating an optimized production build")]
        lines += [("stderr", text) for text in errors] or [("stdout", "Build completed")] * (
            status == "READY"
        )
        self.set_build_log(deployment, lines)
        if target == "production" and status == "READY":
            is_automatic = self.project["autoAssignCustomDomains"]
            if deployment.setdefault("readySubstate", "PROMOTED" if is_automatic else "STAGED") == "PROMOTED":
                self.serving = deployment["id"]
        return deployment

    def advance_clock(self, minutes_ago: float = 0) -> int:
        """Returns a timestamp that is later than all earlier ones, even while the clock is frozen."""
        self._timestamp = max(self._timestamp + 10, get_timestamp(minutes_ago))
        return self._timestamp

    def set_build_log(self, deployment: Json, lines: list[tuple[str, str]]) -> None:
        """`lines` are pairs of event type and text."""
        self.events[deployment["id"]] = [
            _build_event(deployment, index, *line) for index, line in enumerate(lines)
        ]

    def add_runtime_log(
        self,
        deployment: Json,
        level: str,
        message: str,
        *,
        minutes_ago: float = 1,
        method: str = "GET",
        path: str = "/api/contacts",
    ) -> None:
        fields = _build_request_fields(deployment, minutes_ago, method, path)
        self.runtime_events.append(fields | {"level": level, "message": message, "truncated": False})

    def add_request(
        self,
        deployment: Json,
        status: int,
        *,
        minutes_ago: float = 1,
        method: str = "GET",
        path: str = "/api/contacts",
    ) -> None:
        fields = _build_request_fields(deployment, minutes_ago, method, path)
        self.requests.append(fields | {"httpStatus": status, "pathType": "streaming_func"})

    def switch_production(self, deployment: Json, switch_type: str, *, minutes_ago: float = 0) -> None:
        self.project["lastAliasRequest"] = {
            "fromDeploymentId": self.serving,
            "toDeploymentId": deployment["id"],
            "type": switch_type,
            "jobStatus": "succeeded",
            "requestedAt": self.advance_clock(minutes_ago),
        }
        # A rollback turns automatic domain assignment off, and a promotion turns it on again.
        self.project["autoAssignCustomDomains"] = switch_type == "promote"
        self.serving, deployment["readySubstate"] = deployment["id"], "PROMOTED"

    def clear(self) -> None:
        """Removes the sample's variables, deployments and logs, and resets the clock."""
        for collection in (self.variables, self.deployments, self.events, self.runtime_events, self.requests):
            collection.clear()
        self.serving, self._timestamp = None, 0

    def _get_build_errors(self, target: str, ref: str | None, sha: str | None) -> list[str]:
        if sha in self.broken_commits:
            return [
                "./app/contacts/export.ts:14:22",
                "Type error: Property 'emial' does not exist on 'Contact'.",
            ]
        for record in self.variables:
            applies = target in get_target_ids(record) and record.get("gitBranch") in (None, ref)
            if record["key"] == self.required_variable and applies:
                return []
        error = f"Error: Missing required environment variable {self.required_variable}"
        return [error] if self.required_variable else []

    def remove_database_url(self) -> None:
        removed = ("DATABASE_URL", ["preview"])
        self.variables = [record for record in self.variables if (record["key"], record["target"]) != removed]
        self.deploy(None, "staging", NEW_COMMIT, minutes_ago=4)

    def break_build(self) -> None:
        self.broken_commits.add(NEW_COMMIT)
        self.deploy(None, "staging", NEW_COMMIT, minutes_ago=4)


def get_timestamp(minutes_ago: float) -> int:
    return int(now().timestamp() * 1000 - minutes_ago * _MINUTE)


def _build_request_fields(deployment: Json, minutes_ago: float, method: str, path: str) -> Json:
    return {
        "timestamp": get_timestamp(minutes_ago),
        "projectId": deployment["projectId"],
        "deploymentId": deployment["id"],
        "environment": deployment["target"] or "preview",
        "branch": deployment["meta"].get("githubCommitRef"),
        "requestMethod": method,
        "requestPath": path,
    }


def get_target_ids(record: Json) -> set[str]:
    return {*record.get("target", []), *record.get("customEnvironmentIds", [])}


def _build_project() -> Json:
    owner, repository = REPOSITORY.split("/")
    link = {"type": "github", "org": owner, "repo": repository, "repoId": 1001, "productionBranch": BRANCH}
    return {
        "id": PROJECT_ID,
        "name": NAME,
        "accountId": TEAM,
        "framework": "nextjs",
        "nodeVersion": "22.x",
        "directoryListing": False,
        "autoAssignCustomDomains": True,
        "serverlessFunctionRegion": "iad1",
        "alias": [],
        "deploymentExpiration": {},
        **{
            name: {"functionDefaultRegions": ["iad1"]} for name in ("resourceConfig", "defaultResourceConfig")
        },
        "link": {**link, "gitCredentialId": "cred_1", "deployHooks": []},
    }


def _build_deployment(number: int, timestamp: int) -> Json:
    return {
        "id": f"dpl_{number}",
        "name": NAME,
        "projectId": PROJECT_ID,
        "ownerId": TEAM,
        "url": f"{NAME}-{number}.example.com",
        "inspectorUrl": f"https://vercel.com/acme/{NAME}/{number}",
        "creator": {"uid": "user_1"},
        "type": "LAMBDAS",
        "version": 2,
        "plan": "pro",
        "createdIn": "iad1",
        "regions": ["iad1"],
        "build": {"env": []},
        "env": [],
        "routes": None,
        "projectSettings": {},
        "duration": {},
        "team": {"id": TEAM, "name": "Acme", "slug": "acme"},
        **dict.fromkeys(["createdAt", "bootedAt", "buildingAt"], timestamp),
        **dict.fromkeys(["aliasAssigned", "buildSkipped", "public"], False),
        **dict.fromkeys(["isInConcurrentBuildsQueue", "isInSystemBuildsQueue"], False),
    }


def _build_event(deployment: Json, index: int, event_type: str, text: str) -> Json:
    timestamp, serial = deployment["createdAt"] + index, f"{deployment['id']}-{index}"
    source = {"deploymentId": deployment["id"], "info": {"type": "build", "name": "bld_1"}}
    return {
        "id": serial,
        "serial": serial,
        "created": timestamp,
        "date": timestamp,
        "type": event_type,
        "text": text,
        **source,
    }
