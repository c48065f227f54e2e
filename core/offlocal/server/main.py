"""`offlocal-mcp`."""

import argparse
import gc
import sys

from offlocal import __version__
from offlocal.errors import OfflocalError
from offlocal.server.sdk_imports import import_stdio_sdk
from offlocal.settings import Settings, read_choice
lazy from offlocal.server import stdio
lazy from offlocal.server.http.runner import serve_http
lazy from offlocal.tools import create_application


def main() -> None:
    parser = argparse.ArgumentParser(prog="offlocal-mcp", description="Serve offlocal to an MCP client.")
    parser.add_argument(
        "--home", help="offlocal's data directory (default: OFFLOCAL_HOME, else the nearest .offlocal)"
    )
    parser.add_argument("--version", action="version", version=f"offlocal {__version__}")
    home = parser.parse_args().home
    try:
        run_server(Settings.load(home))
    except OfflocalError as error:
        sys.exit(f"offlocal: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def run_server(settings: Settings) -> None:
    transport = read_choice(settings.environ, "MCP_TRANSPORT", ["stdio", "streamable-http"])
    # The lazy imports below allocate many objects and leave no garbage to collect.
    gc.disable()
    if transport == "stdio":
        import_stdio_sdk()
    with stdio.redirect_stdout_to_stderr():
        app = create_application(settings)
    gc.freeze()
    gc.enable()
    for problem in app.registry.problems:
        sys.stderr.write(f"offlocal: {app.credentials.redactor.text(problem)}\n")
    if transport == "stdio":
        stdio.serve(app)
    else:
        serve_http(app)
