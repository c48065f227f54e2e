"""`offlocal plugin new`."""

import json
import os
import sys
from importlib.metadata import distribution, entry_points
from pathlib import Path

import click

from offlocal.cli import output
from offlocal.cli.scaffold import normalize_provider_name, write_plugin
from offlocal.errors import OfflocalError
from offlocal.settings import join_command


@click.group("plugin")
def plugin_command() -> None:
    """Generate a new plugin package."""


@plugin_command.command("new")
@click.argument("name")
@click.option(
    "--into",
    type=click.Path(path_type=Path),
    default=".",
    metavar="DIR",
    help="The parent directory. Default: the working directory.",
)
@output.json_option
@click.pass_context
def create_plugin(click_context: click.Context, name: str, into: Path, as_json: bool) -> None:
    """Write offlocal-NAME/: a package with a read, a write, a sandbox, tests and cassettes."""
    click_context.meta[output.JSON_MODE_KEY] = as_json
    try:
        name = normalize_provider_name(name)
        if entry_points(group="offlocal", name=name):
            raise OfflocalError(f"A provider named {name} is installed already.", "Choose another name.")
        root = write_plugin(name, into)
    except OfflocalError as error:
        output.exit_with_error(error)
    source = parse_source_url(distribution("offlocal").read_text("direct_url.json"))
    python = str(Path(".venv", "Scripts" if os.name == "nt" else "bin", "python"))
    steps = [
        ["cd", str(root)],
        [sys.executable, "-m", "venv", ".venv"],
        [python, "-m", "pip", "install", f"offlocal[testing] @ {source or 'file:///YOUR/CLONE'}", "-e", "."],
        [python, "-m", "pytest"],
    ]
    commands = list(map(join_command, steps))
    lines = [f"Wrote {root}. Install and test it:", "", *(f"  {command}" for command in commands), ""]
    hint = "that command names its source" if source else "put your clone's path or git URL in that command"
    lines += [f"offlocal is on no package index, so {hint}.", "The plugin's README.md says what comes next."]
    reply = {"status": "ok", "folder": str(root), "provider": name, "commands": commands}
    output.print_reply(reply, lambda _: output.print_line("\n".join(lines)))


def parse_source_url(record: str | None) -> str | None:
    """Return the URL that offlocal was installed from. `record` is its `direct_url.json`."""
    if not record:
        return None
    origin = json.loads(record)
    if vcs := origin.get("vcs_info"):
        # Older versions of pip accept a repository's URL only with a host.
        url = origin["url"].replace("file:///", "file://localhost/", 1)
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return str(origin["url"])
