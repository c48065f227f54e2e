"""Loads a labelled incident into the Vercel sandbox, on top of a healthy baseline."""

from offlocal_vercel.sandbox.state import PROJECT_ID, get_timestamp

BASELINE_COMMIT = "0a1b2c3d" * 5
DOMAIN = "shop.example.com"

_BASELINE_MINUTES, _TRAFFIC_MINUTES, _VARIABLE_MINUTES = 4320, 2880, 43_200
_BASELINE_VARIABLES = [
    *("STRIPE_SECRET_KEY", "STRIPE_WEBHOOK_SECRET", "NEXT_PUBLIC_API_URL"),
    *("NEXT_PUBLIC_SUPABASE_URL", "NEXT_PUBLIC_SUPABASE_ANON_KEY"),
]
_TARGETS = {"production": "production", "staging": "preview"}


def load_incident(server, incident):
    state, section = server.parts["vercel"].state, incident.get("vercel") or {}
    commits = (incident.get("github") or {}).get("commits", [])
    state.clear()
    state.required_variable = None
    state.domains[:] = [
        {"name": DOMAIN, "apexName": "example.com", "projectId": PROJECT_ID, "verified": True}
    ]
    state.misconfigured_domains = {DOMAIN} if section.get("domain", {}).get("misconfigured") else set()
    switches = _load_deployments(state, section, {commit["sha"]: commit["message"] for commit in commits})
    _load_variables(state, section.get("variables", []))

    def find_serving(entry, minutes_ago):
        candidates = switches[entry.get("target", "production")]
        return next((item for start, item in reversed(candidates) if start >= minutes_ago), candidates[0][1])

    for minutes_ago in range(_TRAFFIC_MINUTES, int(section.get("traffic_until_minutes_ago", 0)), -1):
        state.add_request(find_serving({}, minutes_ago), 200, minutes_ago=minutes_ago, path="/")
    for entry, _, minutes_ago in _expand_series(section.get("http", [])):
        request = {"method": entry["method"], "path": entry["path"], "minutes_ago": minutes_ago}
        state.add_request(find_serving(entry, minutes_ago), entry["status"], **request)
    for entry, index, minutes_ago in _expand_series(section.get("logs", [])):
        request = {"method": entry.get("method", "GET"), "path": entry["path"], "minutes_ago": minutes_ago}
        level = "warning" if entry["level"] == "warn" else entry["level"]
        message = entry["message"].replace("{{n}}", str(1000 + index))
        state.add_runtime_log(find_serving(entry, minutes_ago), level, message, **request)


def _load_deployments(state, section, messages):
    """Returns, for each target, the age in minutes at which each deployment began to serve, oldest first."""
    baseline = {"state": "READY", "minutes_ago": _BASELINE_MINUTES, "commit": BASELINE_COMMIT}
    entries = [
        baseline,
        {**baseline, "target": "preview", "branch": "staging"},
        *section.get("deployments", []),
    ]
    if "rollback_minutes_ago" in section:
        entries.append({"state": "ROLLBACK", "minutes_ago": section["rollback_minutes_ago"]})
    switches = {"production": [], "preview": []}
    for entry in sorted(entries, key=lambda entry: -entry["minutes_ago"]):
        target, minutes_ago = entry.get("target", "production"), entry["minutes_ago"]
        if entry["state"] == "ROLLBACK":
            deployment = switches[target][0][1]
            state.switch_production(deployment, "rollback", minutes_ago=minutes_ago)
        else:
            deployment = _add_deployment(state, entry, messages)
        if deployment["readyState"] == "READY" and deployment.get("readySubstate") != "STAGED":
            switches[target].append((minutes_ago, deployment))
    return switches


def _add_deployment(state, entry, messages):
    fields = {
        "errorCode": entry.get("error_code"),
        "errorMessage": entry.get("error_message"),
        "errorStep": entry.get("error_step"),
        "oomReport": entry.get("out_of_memory") and "out-of-memory",
        "seatBlock": entry.get("block_code") and {"blockCode": entry["block_code"]},
        "readySubstate": entry.get("staged") and "STAGED",
    }
    deployment = state.deploy(
        "production" if entry.get("target", "production") == "production" else None,
        entry.get("branch", "main"),
        entry["commit"],
        minutes_ago=entry["minutes_ago"],
        status=entry["state"],
        **{name: value for name, value in fields.items() if value},
    )
    if entry["commit"] in messages:
        deployment["meta"]["githubCommitMessage"] = messages[entry["commit"]]
    if "build_log" in entry:
        state.set_build_log(deployment, entry["build_log"])
    return deployment


def _load_variables(state, entries):
    baseline = {name: {"name": name} for name in _BASELINE_VARIABLES}
    for name, entry in (baseline | {entry["name"]: entry for entry in entries}).items():
        updated_at = get_timestamp(entry.get("minutes_ago", _VARIABLE_MINUTES))
        created_at = min(updated_at, get_timestamp(_VARIABLE_MINUTES)) if name in baseline else updated_at
        targets = [_TARGETS[environment] for environment in entry.get("environments", _TARGETS)]
        if targets:
            state.add_variable(name, "placeholder", targets, createdAt=created_at, updatedAt=updated_at)


def _expand_series(entries):
    for entry in entries:
        interval = (entry["minutes_ago"] - entry.get("until_minutes_ago", 0)) / entry["count"]
        for index in range(entry["count"]):
            yield entry, index, entry["minutes_ago"] - index * interval
