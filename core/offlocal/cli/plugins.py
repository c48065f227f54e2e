"""`offlocal plugins`."""

import click

from offlocal.cli import output
from offlocal.cli.common import with_context
from offlocal.context import RequestContext
from offlocal.tools.listing import format_resource_fields, is_in_use


@click.command("plugins")
@with_context
def plugins_command(context: RequestContext) -> None:
    """List the installed plugins, and those that could not be loaded."""
    registry = context.app.registry
    plugins = [
        {
            "provider": plugin.name,
            "version": plugin.version,
            "actions": len(plugin.spec.actions),
            "in_use": is_in_use(context.app, plugin),
            "variables": list(plugin.spec.credentials),
            "resource": format_resource_fields(plugin),
        }
        for plugin in registry.plugins.values()
    ]
    reply = {
        "status": "ok",
        "plugins": plugins,
        **({"warning": "\n".join(registry.problems)} if registry.problems else {}),
    }
    columns = ["provider", "version", "actions", "in_use", "variables", "resource"]
    output.print_list(reply, "plugins", columns, "No plugin is installed. The README says how to add them.")
