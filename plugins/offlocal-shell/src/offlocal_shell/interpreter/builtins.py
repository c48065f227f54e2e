"""Shell builtins, which change the state of the shell that runs them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from offlocal_shell.interpreter.files import UNKNOWN_TEXT
from offlocal_shell.interpreter.process import Process
from offlocal_shell.interpreter.state import SUCCESS, Outcome


def _change_directory(process: Process) -> Outcome:
    state = process.state
    path: str | Path = process.parse_options().get_operand(0) or state.variables.get("HOME") or Path.home()
    if "--" in process.arguments[:-1]:
        path = process.arguments[-1]
    if process.program == "pushd":
        state.directory_stack += (state.directory,)
    elif process.program == "popd":
        *stack, path = state.directory_stack or (state.directory,)
        state.directory_stack = tuple(stack)
    state.change_directory(state.previous_directory if path == "-" else path)
    return Outcome("", process.files.exists(state.directory) or None)


def _declare_variables(process: Process) -> Outcome:
    options, state = process.parse_options(), process.state
    is_exported = process.program == "export" or options.has("-x")
    for operand in options.operands:
        name, separator, value = operand.partition("=")
        if UNKNOWN_TEXT in name:
            _forget_variables(process)
        elif separator:
            state.set_variable(name, value, export=is_exported)
        elif is_exported:
            state.exported_names.add(name)
    return SUCCESS


def _forget_variables(process: Process) -> None:
    """After text that cannot be read is loaded, no variable's value is certain."""
    state = process.state
    for name in {*state.variables, "DATABASE_URL"} - {"HOME", "PATH"}:
        state.set_variable(name, UNKNOWN_TEXT, export=name in state.exported_names or name == "DATABASE_URL")


def _unset_variables(process: Process) -> Outcome:
    for name in process.parse_options().operands:
        process.state.set_variable(name, "")
        process.state.exported_names.discard(name)
    return SUCCESS


def _set_options(process: Process) -> Outcome:
    state, previous = process.state, ""
    for argument in process.arguments:
        if argument == "--":
            state.parameters = [state.parameters[0], *process.arguments[process.arguments.index("--") + 1 :]]
            break
        if argument == "allexport" or (argument[:1] in ("-", "+") and "a" in argument):
            state.exports_all = (previous if argument == "allexport" else argument).startswith("-")
        previous = argument
    return SUCCESS


def _shift_parameters(process: Process) -> Outcome:
    count = int(process.arguments[0]) if process.arguments and process.arguments[0].isdecimal() else 1
    process.state.parameters = [process.state.parameters[0], *process.state.parameters[1 + count :]]
    return SUCCESS


def _read_variables(process: Process) -> Outcome:
    for name in process.parse_options("-p -d -n -t -u").operands:
        process.state.set_variable(name, UNKNOWN_TEXT)
    return Outcome("")


def _evaluate_text(process: Process) -> Outcome:
    if process.program == "eval":
        script = " ".join(process.arguments)
    else:
        script = process.read_input(process.arguments[:1])
    state, parameters = process.state, process.state.parameters
    if script.strip() == UNKNOWN_TEXT and any("env" in argument for argument in process.arguments[:1]):
        _forget_variables(process)
    if process.program != "eval":
        state.parameters = [*process.arguments[:1], *(process.arguments[1:] or parameters[1:])] or parameters
    output = process.interpreter.run_script(script, state, process.stdin).output
    state.parameters = parameters
    if state.stop_reason == "return":
        state.stop_reason = None
    return Outcome(output)


def _set_trap(process: Process) -> Outcome:
    process.interpreter.run_script("".join(process.arguments[:1]), process.state.fork())
    return SUCCESS


def _stop_script(process: Process) -> Outcome:
    process.state.stop_reason = process.program
    return Outcome("")


def _run_test(process: Process) -> Outcome:
    arguments = process.arguments if process.program == "test" else process.arguments[:-1]
    return Outcome("", _evaluate_test(process, arguments))


def _evaluate_test(process: Process, arguments: Sequence[str]) -> bool | None:
    if any(UNKNOWN_TEXT in argument for argument in arguments):
        return None
    match arguments:
        case ["!", *rest] if rest:
            result = _evaluate_test(process, rest)
            return None if result is None else not result
        case ["-z" | "-n" as operator, value]:
            return bool(value) == (operator == "-n")
        case ["-e" | "-f" | "-d", path]:
            # A program that is not interpreted may create the file first.
            return process.files.exists(process.state.directory / path) or None
        case [left, "=" | "==" | "!=" as operator, right] if not set(right) & set("*?["):
            return (left == right) == (operator != "!=")
    return None


BUILTINS: dict[str, Callable[[Process], Outcome]] = {
    **dict.fromkeys(("cd", "pushd", "popd"), _change_directory),
    **dict.fromkeys(("export", "declare", "typeset", "local", "readonly"), _declare_variables),
    **dict.fromkeys(("source", ".", "eval"), _evaluate_text),
    **dict.fromkeys(("test", "[", "[["), _run_test),
    **dict.fromkeys(("exit", "return"), _stop_script),
    **dict.fromkeys(("true", ":"), lambda process: SUCCESS),
    "false": lambda process: Outcome("", succeeded=False),
    "unset": _unset_variables,
    "set": _set_options,
    "shift": _shift_parameters,
    "read": _read_variables,
    "trap": _set_trap,
    "pwd": lambda process: Outcome(f"{process.state.directory}\n", succeeded=True),
}
