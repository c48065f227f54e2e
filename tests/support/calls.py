from importlib.metadata import entry_points

STAGING = {"project": "acme-crm", "environment": "staging"}
PRODUCTION = {"project": "acme-crm", "environment": "production"}
DEV = {"project": "acme-crm", "environment": "dev"}


def load_remote_providers():
    """Every installed provider that brings a sandbox, by name."""
    providers = {point.name: point.load() for point in entry_points(group="offlocal")}
    return {
        name: provider
        for name, provider in sorted(providers.items())
        if hasattr(provider, "offlocal_build_sandbox") and not provider.spec.local
    }


def get_status(server, tool, **arguments):
    return server.call(tool, **arguments)["status"]


def assert_approval_required(server, tool, **arguments):
    """Assert that the call needs approval and sends no change. Returns the request's id."""
    change_count = len(server.changes)
    response = server.call(tool, **arguments)
    assert (response["status"], response["executed"]) == ("approval_required", False), response
    assert len(server.changes) == change_count
    return response["approval_id"]


def map_as_agent(server, resource, environment="dev", project="acme-crm", **arguments):
    server.call("create_project", name=project)
    server.call("add_environment", project=project, name=environment)
    routing = {"project": project, "environment": environment}
    return server.call("map_provider_resource", **routing, provider="box", resource=resource, **arguments)


def read_stored_bytes(server):
    return b"".join(file.read_bytes() for file in server.app.settings.home.rglob("*") if file.is_file())


def iterate_tour_steps(server, name):
    """Each of the provider's own actions in its tour, with arguments, just before it is played."""
    server.make_approvable()
    results = {}
    for step in server.parts[name].tour:
        arguments = step.resolve(results)
        if server.app.registry.tools[step.action].plugin:
            yield step.action, arguments
        response = server.approved(step.action, **arguments)
        assert response["status"] == "ok", response
        results[step.action] = response.get("data", response)
