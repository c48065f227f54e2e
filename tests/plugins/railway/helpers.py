import json
import re
from datetime import timedelta

import httpx

from offlocal.plugin import now
from offlocal_railway.sandbox.state import API, PROJECT_ID, STAGING


def get_operation_name(request):
    return re.match(r"\w+ (\w+)", json.loads(request.content)["query"])[1]


def get_operation_names(server):
    return [get_operation_name(request) for request, _ in server.exchanges]


def get_sent_variables(server, name):
    """The variables of each request with that operation name."""
    requests = [request for request, _ in server.exchanges if get_operation_name(request) == name]
    return [json.loads(request.content).get("variables", {}) for request in requests]


def stub_response(server, name, status=200, **response):
    server.intercept(
        lambda request: httpx.Response(status, **response) if get_operation_name(request) == name else None
    )


def build_error_body(message, **extra_fields):
    return {"errors": [{"message": message, **extra_fields}], "data": None}


def get_newest_deployment(state, environment=STAGING, service=API):
    return state.list_deployments(environment, service)[0]


def build_resource(environment=None, service=None):
    ids = {"projectId": PROJECT_ID, "environmentId": environment, "serviceId": service}
    return {name: value for name, value in ids.items() if value}


def check_health(server, environment="staging"):
    return server.hook("railway", "offlocal_check_health", environment, since=now() - timedelta(hours=1))


def build_log_row(message, severity="info", **attributes):
    pairs = [{"key": key, "value": value} for key, value in attributes.items()]
    timestamp = "2026-08-21T10:00:00.123456789Z"
    return {"timestamp": timestamp, "severity": severity, "message": message, "attributes": pairs}


def get_messages(lines):
    return "\n".join(line.message for line in lines)
