"""The entry point of `offlocal`. The hook runs before every shell command, so it must not wait for click."""

import sys
from importlib import import_module

lazy from offlocal.cli.main import main as run_cli

_HOOK_MODULE = "offlocal_shell.hook"


def main() -> None:
    match sys.argv[1:]:
        case ["hook", client]:
            try:
                hook = import_module(_HOOK_MODULE)
            except ModuleNotFoundError:
                hook = None
            if hook and client in hook.CLIENT_NAMES:
                hook.run_hook(client)
                return
    run_cli()
