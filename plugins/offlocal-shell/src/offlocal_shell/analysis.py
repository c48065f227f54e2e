"""Turn a command into the effects that it would have."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from offlocal.plugin import CommandEffect, CommandSpec, Peer
from offlocal_shell.detection import is_relevant_process
from offlocal_shell.interpreter.evaluator import Interpreter
from offlocal_shell.interpreter.process import Process
from offlocal_shell.interpreter.state import Outcome, ShellState
from offlocal_shell.interpreter.wrappers import run_script_file
from offlocal_shell.invocation import ProcessInvocation
from offlocal_shell.programs.http import describe_curl, describe_wget
from offlocal_shell.programs.offlocal_cli import find_denied_command
from offlocal_shell.programs.orms import describe_drizzle, describe_prisma
from offlocal_shell.programs.postgres import describe_client_tool, describe_psql
from offlocal_shell.triggers import Triggers
from offlocal_shell.words import HTTP_CLIENTS, POSTGRES_TOOLS
lazy from offlocal_shell.programs.sql import classify_effect

type Describer = Callable[[ProcessInvocation], Iterable[CommandEffect]]

_DESCRIBERS: dict[str, Describer] = {
    **dict.fromkeys(POSTGRES_TOOLS, describe_client_tool),
    "psql": describe_psql,
    "prisma": describe_prisma,
    "drizzle-kit": describe_drizzle,
    "curl": describe_curl,
    "wget": describe_wget,
}


class CommandAnalyzer:
    def __init__(self, specs: Sequence[CommandSpec], triggers: Triggers) -> None:
        self.specs, self._triggers = specs, triggers
        self.list_mappings: Callable[[str], Sequence[Peer[Any]]] = lambda provider: ()
        self.has_undescribed_program = False
        """A relevant program had no effect that any loaded plugin knows of."""
        self.effects: list[CommandEffect] = []
        self.denied_commands: list[str] = []
        """offlocal's own subcommands that only a person may run."""
        self.inputs: list[tuple[Sequence[str], str | None]] = []
        """The arguments and the standard input of each relevant program."""
        self.secrets: list[str] = []
        self.interpreter = Interpreter(self._inspect_process)
        self._describers = _DESCRIBERS | {
            name: program.describe for spec in specs for program in spec.programs for name in program.names
        }

    def analyze_command(self, command: str, directory: Path, environ: Mapping[str, str]) -> None:
        self.interpreter.run_script(command, ShellState(directory, environ))

    def _inspect_process(self, process: Process) -> Outcome | None:
        if process.program != "offlocal" and process.program not in self._describers:
            self.has_undescribed_program |= is_relevant_process(process, self._triggers)
            return None
        # A script of the checkout can be named after the program that it wraps.
        if not Path(process.executable).is_absolute():
            run_script_file(process)
        if _asks_for_help(process):
            return Outcome()
        self.inputs.append((process.arguments, process.stdin))
        if process.program == "offlocal":
            self.secrets += (process.stdin or "").splitlines()  # As for `secret set` and `login`.
            self.denied_commands += filter(None, [find_denied_command(process)])
            return Outcome()
        invocation, effect_count = ProcessInvocation(process, self), len(self.effects)
        for effect in self._describers[process.program](invocation):
            has_sql = effect.sql is not None or effect.migrations
            self.effects.append(classify_effect(effect, process.files) if has_sql else effect)
        if process.program in HTTP_CLIENTS and len(self.effects) == effect_count:
            self.has_undescribed_program |= is_relevant_process(process, self._triggers)
        return Outcome(invocation.output)


def _asks_for_help(process: Process) -> bool:
    arguments = process.arguments
    arguments = arguments[: arguments.index("--")] if "--" in arguments else arguments
    # For PostgreSQL's clients, `-h` is the host and is followed by a value.
    return "--help" in arguments or arguments[-1:] in (["-h"], ["--version"]) or arguments[:1] == ["help"]
