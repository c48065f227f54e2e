"""Loads a labelled incident into the Railway sandbox, on top of a healthy baseline."""

from datetime import timedelta

from offlocal.plugin import iso, now
from offlocal_railway.sandbox.state import (
    API,
    PRODUCTION,
    STAGING,
    build_custom_domain,
    build_event,
    build_log_rows,
)

BASELINE_COMMIT = "0a1b2c3d" * 5
DOMAIN = "api.example.com"

_BASELINE_MINUTES, _TRAFFIC_MINUTES, _VARIABLE_MINUTES = 4320, 2880, 43_200
_BASELINE_VARIABLES = [
    *("STRIPE_SECRET_KEY", "STRIPE_WEBHOOK_SECRET", "DATABASE_URL"),
    *("REDIS_URL", "SUPABASE_URL", "SUPABASE_SERVICE_ROLE_KEY"),
]
_ENVIRONMENTS = {"production": PRODUCTION, "staging": STAGING}
_SEVERITIES = {"stdout": "info", "stderr": "error", "warning": "warn", "fatal": "error"}


def load_incident(server, incident):
    state, section = server.parts["railway"].state, incident.get("railway") or {}
    current_time = now()

    def get_time(minutes_ago):
        return current_time - timedelta(minutes=minutes_ago)

    _load_variables(state, section.get("variables", []), get_time)
    serving = _load_deployments(state, section.get("deployments", []), get_time)

    def find_serving(minutes_ago):
        return next((item for start, item in reversed(serving) if start >= minutes_ago), serving[0][1])

    traffic_end = section.get("traffic_until_minutes_ago", 0)
    baseline = {"status": 200, "method": "GET", "path": "/v1/products", "minutes_ago": _TRAFFIC_MINUTES}
    baseline |= {"until_minutes_ago": traffic_end, "count": int(_TRAFFIC_MINUTES - traffic_end)}
    for entry, _, minutes_ago in _expand_series([baseline, *section.get("http", [])]):
        row = {
            "timestamp": iso(get_time(minutes_ago)),
            "method": entry["method"],
            "path": entry["path"],
            "httpStatus": entry["status"],
            "totalDuration": 12,
            "responseDetails": entry.get("details", ""),
        }
        find_serving(minutes_ago)["requests"].append(row)
    for entry, index, minutes_ago in _expand_series(section.get("logs", [])):
        message = entry["message"].replace("{{n}}", str(1000 + index))
        find_serving(minutes_ago)["output"] += _build_rows(get_time(minutes_ago), [(entry["level"], message)])
    if points := section.get("memory_gb"):
        series = [(get_time(minutes_ago).timestamp(), gigabytes) for minutes_ago, gigabytes in points]
        state.metrics[PRODUCTION, API] = {"MEMORY_USAGE_GB": series}
    if volume := section.get("volume"):
        sizes = {
            "mountPath": volume["mount_path"],
            "sizeMB": volume["size_mb"],
            "currentSizeMB": volume["used_mb"],
        }
        state.volumes[PRODUCTION] = [{"serviceId": API, "state": "READY", "deletedAt": None, **sizes}]
    state.custom_domains[PRODUCTION, API] = [_build_domain(section.get("domain", {}))]


def _load_variables(state, entries, get_time):
    for environment in _ENVIRONMENTS.values():
        state.variables[environment, API] = dict.fromkeys(_BASELINE_VARIABLES, "placeholder")
    for entry in entries:
        for name, environment in _ENVIRONMENTS.items():
            if name in entry.get("environments", _ENVIRONMENTS):
                updated_at = get_time(entry.get("minutes_ago", _VARIABLE_MINUTES))
                state.set_variable(environment, API, entry["name"], "placeholder", updated_at)
            else:
                state.variables[environment, API].pop(entry["name"], None)


def _load_deployments(state, entries, get_time):
    """Returns the age in minutes at which each production deployment began to serve, oldest first."""
    state.deployments.clear()
    state.commits = [BASELINE_COMMIT]
    state.deploy(STAGING, API, BASELINE_COMMIT, get_time(_BASELINE_MINUTES))["requests"].clear()
    baseline = {"state": "SUCCESS", "minutes_ago": _BASELINE_MINUTES, "commit": BASELINE_COMMIT}
    serving = []
    for entry in sorted([baseline, *entries], key=lambda entry: -entry["minutes_ago"]):
        created_at = get_time(entry["minutes_ago"])
        state.commits.append(entry["commit"])
        state.outcomes[entry["commit"]] = entry["state"]
        deployment = state.deploy(PRODUCTION, API, entry["commit"], created_at)
        error = entry.get("error_message", "Failed") if entry["state"] == "FAILED" else None
        deployment.update(
            events=[build_event(entry.get("failed_step", "BUILD_IMAGE"), iso(created_at), error)],
            build=_build_rows(created_at, entry.get("build_log", [])),
            output=_build_rows(created_at, entry.get("runtime_log", [])),
            requests=[],
        )
        if entry["state"] in ("SUCCESS", "CRASHED", "SLEEPING"):
            serving.append((entry["minutes_ago"], deployment))
    return serving


def _build_rows(timestamp, messages):
    lines = [(_SEVERITIES.get(level, level), line) for level, text in messages for line in text.split("\n")]
    return build_log_rows(iso(timestamp), lines)


def _build_domain(entry):
    domain = build_custom_domain(DOMAIN, entry.get("certificate_expires_in_days", 60))
    if "cname" in entry:
        record = domain["status"]["dnsRecords"][0]
        record.update(currentValue=entry["cname"] or "", status="DNS_RECORD_STATUS_REQUIRES_UPDATE")
    if error := entry.get("certificate_error"):
        domain["status"].update(
            certificateStatus="CERTIFICATE_STATUS_TYPE_ISSUE_FAILED", certificateErrorMessage=error
        )
    return domain


def _expand_series(entries):
    for entry in entries:
        duration = entry["minutes_ago"] - entry.get("until_minutes_ago", 0)
        for index in range(entry["count"]):
            yield entry, index, entry["minutes_ago"] - index * duration / entry["count"]
