"""offlocal's own program, some of whose commands are for a person alone."""

from offlocal.cli.clients.rules.targets import DENIED_COMMANDS
from offlocal.utils.command_options import CommandOptions
from offlocal_shell.interpreter.process import Process


def find_denied_command(process: Process) -> str | None:
    """Return the subcommand if only a person may run it. Interprets the command of `offlocal run`."""
    options = process.parse_options("--home", max_operands=1)
    if options.operands == ["run"]:
        process.start_child(CommandOptions(process.arguments).remainder or options.remainder)
        return None
    operands = process.parse_options("--home").operands
    return next((name for name in DENIED_COMMANDS if operands[: len(name.split())] == name.split()), None)
