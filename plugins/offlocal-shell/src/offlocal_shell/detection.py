"""Tell a command that starts a provider's program from one that only mentions it, without any plugin."""

from collections.abc import Mapping

from offlocal_shell.clients import ShellEvent
from offlocal_shell.interpreter.evaluator import Interpreter
from offlocal_shell.interpreter.files import UNKNOWN_TEXT
from offlocal_shell.interpreter.process import Process
from offlocal_shell.interpreter.state import ShellState
from offlocal_shell.prefilter import names_trigger
from offlocal_shell.triggers import Triggers
from offlocal_shell.words import HTTP_CLIENTS


def starts_relevant_program(event: ShellEvent, triggers: Triggers, environ: Mapping[str, str]) -> bool:
    is_relevant = False

    def inspect_process(process: Process) -> None:
        nonlocal is_relevant
        is_relevant = is_relevant or is_relevant_process(process, triggers)

    interpreter = Interpreter(inspect_process)
    interpreter.run_script(event.command, ShellState(event.directory, environ))
    return is_relevant or any(names_trigger(text, triggers) for text in interpreter.unparsed_texts)


def is_relevant_process(process: Process, triggers: Triggers) -> bool:
    if process.program in HTTP_CLIENTS:
        return triggers.has_address(" ".join(process.arguments).replace(UNKNOWN_TEXT, ""))
    return triggers.has_program(process.program, process.arguments)
