"""`offlocal schema`."""

import click

from offlocal.projects.config.schema import render_schema
from offlocal.registry.loader import PluginLoader
from offlocal.tools import create_registry


@click.command("schema")
def schema_command() -> None:
    """Print the JSON Schema of config.yaml, with the mappings of every installed provider."""
    registry = create_registry()
    PluginLoader(registry, allow_local=True).load_installed(None)
    click.echo(render_schema(registry), nl=False)
