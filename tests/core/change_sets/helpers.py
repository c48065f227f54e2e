import json

import httpx

from offlocal.plugin.sandbox import NEW_COMMIT

TOOL = "apply_change_set"


def build_step(action, **arguments):
    return {"action": action, "arguments": arguments}


def build_deploy_step(provider, ref=NEW_COMMIT):
    return build_step("deploy", provider=provider, ref=ref)


def build_change_set(*steps, environment="production", **options):
    return {"environment": environment, "title": "Release invoices", "steps": list(steps), **options}


def list_step_states(reply):
    return [step["state"] for step in reply["change_set"]["steps"]]


def list_sent_texts(server):
    """What the box provider received."""
    return [json.loads(request.content).get("text") for request in server.changes]


def serve_sites(server, get_status=lambda request: 200):
    """Answer the probes of the sandboxes' domains."""
    server.intercept(
        lambda request: (
            httpx.Response(get_status(request))
            if request.url.host.endswith((".example.com", ".up.railway.app"))
            else None
        )
    )
