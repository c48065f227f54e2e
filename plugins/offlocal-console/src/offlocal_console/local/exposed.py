"""The server behind a tunnel: `python -m offlocal_console.local.exposed NAME=VALUE ...`.

Its restrictions are in its command, so a profile keeps them even when it is run without the console.
"""

import os
import sys
from collections.abc import Collection, Mapping

from offlocal.services import Installation


def build_command(variables: Mapping[str, str]) -> list[str]:
    # -P keeps a checkout's own modules from shadowing ours.
    return [sys.executable, "-P", "-m", __name__, *(f"{name}={value}" for name, value in variables.items())]


def remove_other_credentials(
    plugins: Collection[str], installation: Installation, environ: Mapping[str, str]
) -> dict[str, str]:
    """Keep only the credentials of `plugins`, since a server cannot mask those of unloaded plugins."""
    specs = [plugin.spec for name, plugin in installation.plugins.items() if name not in plugins]
    excluded_names = {"CONTROL_PLANE_API_KEY", *(variable for spec in specs for variable in spec.credentials)}
    return {name: value for name, value in environ.items() if name.partition("__")[0] not in excluded_names}


def main() -> None:
    os.environ.update(argument.partition("=")[::2] for argument in sys.argv[1:])
    del sys.argv[1:]
    installation = Installation.load({**os.environ, "OFFLOCAL_PLUGINS": ""})
    environ = remove_other_credentials(os.environ["OFFLOCAL_PLUGINS"].split(), installation, os.environ)
    for name in set(os.environ) - set(environ):
        del os.environ[name]
    installation.mcp_server.run_server()


if __name__ == "__main__":
    main()
