"""The sample project on Railway: an API and a worker, in staging and production."""

from datetime import datetime, timedelta
from uuid import UUID

from offlocal.plugin import iso, now, to_datetime
from offlocal.plugin.sandbox import BRANCH, GOOD_COMMIT, NEW_COMMIT
from offlocal_railway.declaration import Json


def _build_id(number: int) -> str:
    return str(UUID(int=number << 96 | number, version=4))


WORKSPACE, PROJECT_ID, PRODUCTION, STAGING, API, WORKER = map(_build_id, range(0xA0000001, 0xA0000007))
ACCOUNT_TOKEN = "sandbox-railway-account"
WORKSPACE_TOKEN = "sandbox-railway-workspace"
PROJECT_TOKENS = {STAGING: "sandbox-railway-staging", PRODUCTION: "sandbox-railway-production"}
SLOW_COMMIT = "5107b111d0c4e2a9f83b6d17c05e94a2b8f3d761"
"""Its builds run until they are cancelled. All other builds finish immediately."""
DEFAULT_METRICS = {
    name: [(0.0, value)]
    for name, value in {
        "MEMORY_USAGE_GB": 0.25,
        "MEMORY_LIMIT_GB": 1.0,
        "CPU_USAGE": 0.1,
        "CPU_LIMIT": 2.0,
    }.items()
}

_BUILD_LINES = [("info", "npm ci"), ("info", "npm run build"), ("info", "Image pushed")]
_FAILED_BUILD_LINES = [
    *_BUILD_LINES[:2],
    ("error", "src/contacts.ts(42,18): error TS2339: Property 'emial' does not exist on type 'Contact'."),
    ("error", 'process "npm run build" did not complete successfully: exit code: 2'),
]
_START_LINE = ("info", "Starting Container")
_CRASH_LINE = (
    "error",
    "TypeError: Cannot read properties of undefined (reading 'queue') at start (dist/main.js:18)",
)
_RUNTIME_LINES = {
    "SUCCESS": [_START_LINE, ("info", "Listening on port 8080")],
    "CRASHED": [_START_LINE, _CRASH_LINE] * 5,
}


class State:
    def __init__(self) -> None:
        self.environments = {PRODUCTION: "production", STAGING: "staging"}
        """Oldest first."""
        self.ephemeral: set[str] = set()
        self.public = False
        self.services = {API: "api", WORKER: "worker"}
        self.deployments: list[Json] = []
        """Newest first."""
        self.variables: dict[tuple[str, str | None], dict[str, str]] = {}
        """By environment and service; shared ones have no service."""
        self.commits = [GOOD_COMMIT, SLOW_COMMIT, NEW_COMMIT]
        """The commits of the repository. The last is the head of the branch."""
        self.outcomes = {SLOW_COMMIT: "BUILDING"}
        """How deployments of a commit end, if not in success."""
        self.metrics: dict[tuple[str, str], dict[str, list[tuple[float, float]]]] = {}
        """By environment and service, the series that differ from `DEFAULT_METRICS`."""
        self.volumes: dict[str, list[Json]] = {}
        """By environment."""
        self.custom_domains = {(PRODUCTION, API): [build_custom_domain("api.example.com")]}
        self._variable_times: dict[tuple[str, str | None, str], Json] = {}
        self._initial_variable_times = dict.fromkeys(
            ["createdAt", "updatedAt"], iso(now() - timedelta(days=30))
        )
        for minutes in (50, 20):
            for environment in self.environments:
                for service in self.services:
                    self.variables[environment, service] = {
                        "NODE_ENV": "production",
                        "QUEUE_NAME": "crm-jobs",
                    }
                    self.deploy(environment, service, GOOD_COMMIT, now() - timedelta(minutes=minutes))

    def push_commit(self, outcome: str) -> None:
        """Deploy the branch's head to staging, where it ends in `outcome` each time."""
        self.outcomes[NEW_COMMIT] = outcome
        self.deploy(STAGING, API, NEW_COMMIT)

    def list_deployments(self, environment: str, service: str) -> list[Json]:
        return [
            deployment
            for deployment in self.deployments
            if (deployment["environmentId"], deployment["serviceId"]) == (environment, service)
        ]

    def get_variable_times(self, environment: str, service: str | None, name: str) -> Json:
        return self._variable_times.get((environment, service, name), self._initial_variable_times)

    def set_variable(
        self, environment: str, service: str | None, name: str, value: str, updated_at: datetime
    ) -> None:
        variables = self.variables.setdefault((environment, service), {})
        times = (
            self.get_variable_times(environment, service, name)
            if name in variables
            else {"createdAt": iso(updated_at)}
        )
        self._variable_times[environment, service, name] = times | {"updatedAt": iso(updated_at)}
        variables[name] = value

    def get_domain(self, environment: str, service: str) -> str:
        return f"{self.services[service]}-{self.environments[environment]}.up.railway.app"

    def deploy(self, environment: str, service: str, commit: str, created_at: datetime | None = None) -> Json:
        status = self.outcomes.get(commit, "SUCCESS")
        # Each deployment of a service is later than the previous one, even while the clock is frozen.
        earliest_times = [
            to_datetime(previous["createdAt"]) + timedelta(milliseconds=1)
            for previous in self.list_deployments(environment, service)[:1]
        ]
        timestamp = iso(max([created_at or now(), *earliest_times]))
        for previous in self.list_deployments(environment, service):
            if status in _RUNTIME_LINES and previous["status"] in _RUNTIME_LINES:
                previous.update(status="REMOVED", canRollback=previous["status"] == "SUCCESS", instances=[])
        deployment = {
            "id": _build_id(0xD0000001 + len(self.deployments)),
            "projectId": PROJECT_ID,
            "environmentId": environment,
            "serviceId": service,
            "status": status,
            "createdAt": timestamp,
            "staticUrl": self.get_domain(environment, service) if service == API else None,
            "url": None,
            "meta": {"commitHash": commit, "branch": BRANCH},
            "canRedeploy": True,
            "canRollback": False,
            "instances": [{"status": "RUNNING"}] if status == "SUCCESS" else [],
            "variables": dict(self.variables.get((environment, service), {})),
            "events": [
                build_event(
                    "BUILD_IMAGE", timestamp, "Failed to build an image" if status == "FAILED" else None
                )
            ],
            "build": build_log_rows(timestamp, _FAILED_BUILD_LINES if status == "FAILED" else _BUILD_LINES),
            "output": build_log_rows(timestamp, _RUNTIME_LINES.get(status, [])),
            "requests": [_build_http_row(timestamp, status)]
            if status in _RUNTIME_LINES and service == API
            else [],
        }
        self.deployments.insert(0, deployment)
        return deployment


def build_custom_domain(name: str, expires_in_days: float = 60) -> Json:
    record = {
        "fqdn": name,
        "recordType": "DNS_RECORD_TYPE_CNAME",
        "purpose": "DNS_RECORD_PURPOSE_TRAFFIC_ROUTE",
        "status": "DNS_RECORD_STATUS_PROPAGATED",
        **dict.fromkeys(["requiredValue", "currentValue"], "k3x9q2ab.up.railway.app"),
    }
    status = {
        "verified": True,
        "cdnProvider": None,
        "certificateStatus": "CERTIFICATE_STATUS_TYPE_VALID",
        "certificateErrorMessage": None,
        "certificates": [{"expiresAt": iso(now() + timedelta(days=expires_in_days))}],
        "dnsRecords": [record],
    }
    return {"domain": name, "targetPort": 8080, "status": status}


def build_event(step: str, timestamp: str, error: str | None) -> Json:
    payload = {"error": error, "reason": None, "detail": None, "skipped": None}
    return {"step": step, "createdAt": timestamp, "completedAt": timestamp, "payload": payload}


def build_log_rows(timestamp: str, lines: list[tuple[str, str]]) -> list[Json]:
    return [
        {
            "timestamp": timestamp,
            "severity": level,
            "message": message,
            "attributes": [{"key": "level", "value": f'"{level}"'}],
        }
        for level, message in lines
    ]


def _build_http_row(timestamp: str, status: str) -> Json:
    return {
        "timestamp": timestamp,
        "method": "GET",
        "path": "/contacts",
        "httpStatus": 200 if status == "SUCCESS" else 502,
        "totalDuration": 12,
        "responseDetails": "" if status == "SUCCESS" else "Application failed to respond",
    }
