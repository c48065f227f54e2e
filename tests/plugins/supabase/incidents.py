"""Load the Supabase part of a labelled incident into the sandbox."""

import json
from datetime import timedelta

from offlocal.plugin import now
from offlocal_supabase.sandbox.logs import LogRow
from tests.plugins.series import expand_series

BASELINE_MINUTES = 2880
BASELINE_MIGRATIONS = ["20260105090000_create_customers", "20260212090000_create_orders"]
SERVICES = ("db", "rest", "auth", "storage", "realtime")


def load_incident(server, incident):
    section, projects = incident.get("supabase", {}), server.parts["supabase"].state
    staging, production = projects["staging"], projects["production"]
    migrations = [*BASELINE_MIGRATIONS, *section.get("migrations", [])]
    production.migrations = parse_migrations(migrations)
    staging.migrations = parse_migrations([*migrations, *section.get("staging_only_migrations", [])])
    staging.logs, staging.lints = [], []
    production.status = section.get("status", "ACTIVE_HEALTHY")
    if production.status != "ACTIVE_HEALTHY":
        production.service_errors = dict.fromkeys(SERVICES, "The health check failed.")
    production.is_read_only = section.get("read_only", False)
    production.disk_used_percent = section.get("disk_used_percent", 30)
    production.lints = list(section.get("advisors", []))
    current_time, baseline_request = now(), {"status": 200, "method": "GET", "path": "/rest/v1/customers"}
    production.logs = [
        *(
            build_request_row(current_time - timedelta(minutes=age), baseline_request)
            for age in range(BASELINE_MINUTES, 0, -1)
            if age > section.get("traffic_until_minutes_ago", 0)
        ),
        *(build_request_row(*occurrence) for occurrence in expand_series(section.get("http", []))),
        *(build_log_row(*occurrence) for occurrence in expand_series(section.get("logs", []))),
    ]


def parse_migrations(file_stems):
    return dict(stem.split("_", 1) for stem in sorted(file_stems))


def build_request_row(timestamp, entry, source="edge_logs"):
    method, path, status = entry.get("method", "GET"), entry.get("path", "/"), str(entry.get("status", 200))
    attributes = {"request.method": method, "request.path": path, "response.status_code": status}
    return LogRow(timestamp, source, entry.get("message") or f"{method} | {status} | {path}", attributes)


def build_log_row(timestamp, entry):
    source, message, level = entry["source"], entry.get("message", ""), entry.get("level")
    match source:
        case "edge_logs" | "function_edge_logs":
            return build_request_row(timestamp, entry, source)
        case "postgres_logs":
            attributes = {
                "parsed.error_severity": (level or "log").upper(),
                "parsed.sql_state_code": entry.get("sql_state"),
            }
        case "auth_logs":
            attributes = {"level": level, "msg": message} | {
                name: entry.get(name) for name in ("status", "path", "error")
            }
            message = json.dumps({name: value for name, value in attributes.items() if value})
        case "storage_logs":
            attributes = {
                "level": level,
                "req.method": entry.get("method"),
                "req.url": entry.get("path"),
                "res.statusCode": entry.get("status"),
            }
        case _:
            attributes = {"level": level}
    return LogRow(
        timestamp, source, message, {name: str(value) for name, value in attributes.items() if value}
    )
