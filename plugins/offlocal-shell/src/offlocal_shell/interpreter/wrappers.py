"""Programs that start another program: shells, `env`, `sudo`, env file loaders and containers."""

import io
import re
from collections.abc import Callable, Sequence
from functools import partial

lazy from dotenv import dotenv_values

from offlocal_shell.interpreter.files import UNKNOWN_TEXT
from offlocal_shell.interpreter.process import Process
from offlocal_shell.interpreter.state import Outcome, ShellState
from offlocal_shell.words import SHELLS, is_shell_script

CONTAINER_VARIABLE = "OFFLOCAL_IN_CONTAINER"
"""Set in the state of a program that runs in a local container."""

# For each program: its options that take a value, and the number of operands before the command.
_PREFIX_PROGRAMS = {
    "sudo": ("-u -g -h -p --user --group", 0),
    "doas": ("-u", 0),
    "time": ("-f -o", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "gtimeout": ("-s -k --signal --kill-after", 1),
    "nice": ("-n", 0),
    "stdbuf": ("-i -o -e", 0),
    "flock": ("-w", 1),
    "retry": ("", 1),
    "direnv": ("", 2),
    "xvfb-run": ("-s -n", 0),
    "chronic": ("", 0),
    "caffeinate": ("-t -w", 0),
    **dict.fromkeys(("nohup", "exec", "builtin", "setsid", "unbuffer", "corepack", "winpty"), ("", 0)),
    **dict.fromkeys(("uvx", "pipx"), ("--from --with --python -p --spec", 0)),
}
_DOCKER_VALUE_OPTIONS = (
    "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --net -f --file "
    "--project-name --profile --platform --entrypoint --mount --add-host"
)


def parse_env_file(text: str) -> dict[str, str]:
    values = dotenv_values(stream=io.StringIO(text))
    return {name: value for name, value in values.items() if value is not None}


def load_env_files(process: Process, state: ShellState, paths: Sequence[str], *, override: bool) -> None:
    """Without `override`, the first value of a variable wins."""
    for path in paths:
        text = process.read_file(path)
        if text is None and path == ".env":
            continue
        is_readable = text is not None and text.strip() != UNKNOWN_TEXT
        values = parse_env_file(text or "") if is_readable else {"DATABASE_URL": UNKNOWN_TEXT}
        for name, value in values.items():
            if override or name not in state.environ:
                state.set_variable(name, value, export=True)


def run_script_file(process: Process) -> Outcome:
    """Interpret a program that is given by its path, if it is a shell script."""
    if "/" in process.executable and "node_modules" not in process.executable:
        script = process.read_file(process.executable)
        if script and is_shell_script(process.executable, script[:200]):
            return process.start_shell(script, [process.executable, *process.arguments])
    return Outcome()


def _run_shell(process: Process) -> Outcome:
    options = process.parse_options("-o -O --rcfile", max_operands=0)
    if options.has("-n", "--version", "--help"):
        return Outcome()
    if options.has("-c"):
        return process.start_shell("".join(options.remainder[:1]), options.remainder[1:] or ["sh"])
    if options.has("-s") or not options.remainder:
        script, process.stdin = process.stdin or "", None
        return process.start_shell(script, ["sh", *options.remainder])
    return process.start_shell(process.read_input(options.remainder[:1]), options.remainder)


def _run_with_assignments(process: Process, words: Sequence[str], state: ShellState) -> Outcome:
    for index, word in enumerate(words):
        if match := re.fullmatch(r"(\w+)=(.*)", word, re.DOTALL):
            state.set_variable(match[1], match[2], export=True)
        elif word == UNKNOWN_TEXT and words[index + 1 :]:  # As in `env $(some-command) program`.
            state.set_variable("DATABASE_URL", UNKNOWN_TEXT, export=True)
        else:
            return process.start_child(words[index:], state)
    return Outcome()


def _run_prefixed(value_options: str, operand_count: int, process: Process) -> Outcome:
    words = process.parse_options(value_options, max_operands=operand_count).remainder
    if process.program == "pipx":
        words = words[1:] if words[:1] == ["run"] else []
    return _run_with_assignments(process, words, process.state.fork())


def _run_env(process: Process) -> Outcome:
    options, state = process.parse_options("-u --unset -C --chdir", max_operands=0), process.state.fork()
    state.exported_names -= set(state.variables if options.has("-i") else options.get_all("-u", "--unset"))
    state.change_directory(options.get("-C", "--chdir") or ".")
    return _run_with_assignments(process, options.remainder, state)


def _run_command_builtin(process: Process) -> Outcome:
    options = process.parse_options(max_operands=0)
    if options.has("-v", "-V"):
        return Outcome("".join(options.remainder[:1]))
    return process.start_child(options.remainder)


def _run_dotenv(process: Process) -> Outcome:
    """dotenv-cli, python-dotenv's `dotenv run`, `dotenvx run` and env-cmd."""
    value_options = "-e -f -v -c -p --file --env-file --env"
    options = process.parse_options(value_options, max_operands=0)
    if options.remainder[:1] == ["run"]:
        options = process.parse_options(value_options, max_operands=1)
    paths, state = options.get_all("-e", "-f", "--file", "--env-file"), process.state.fork()
    assignments = [*options.get_all("-v", "--env"), *(path for path in paths if "=" in path)]
    paths = [path for path in paths if "=" not in path] or [".env"]
    if cascade := options.get("-c"):
        candidates = [
            path + suffix for path in paths for suffix in (f".{cascade}.local", ".local", f".{cascade}", "")
        ]
        paths = [path for path in candidates if process.files.exists(state.directory / path)]
    override = options.has("-o", "--override", "--overload") or process.program == "env-cmd"
    load_env_files(process, state, paths, override=override)
    if name := options.get("-p"):
        return Outcome(state.variables.get(name, UNKNOWN_TEXT))
    return _run_with_assignments(process, [*assignments, *options.remainder], state)


def _run_with_secret_manager(process: Process) -> Outcome:
    """The variables come from a service that the hook cannot ask."""
    state = process.state.fork()
    state.set_variable("DATABASE_URL", UNKNOWN_TEXT, export=True)
    options = process.parse_options("--command")
    if script := options.get("--command"):
        return process.start_shell(script, state=state)
    return process.start_child(options.remainder, state)


def _run_in_project(process: Process) -> Outcome:
    value_options = "--with --project --directory --python -p --env-file --package --extra --group --from"
    is_tool = process.arguments[:1] == ["tool"]
    options = process.parse_options(value_options, max_operands=2 if is_tool else 1)
    if options.operands[-1:] not in (["run"], ["exec"]):
        return Outcome()
    state = process.state.fork()
    state.change_directory(options.get("--directory") or ".")
    load_env_files(process, state, options.get_all("--env-file"), override=False)
    return process.start_child(options.remainder, state)


def _run_python_module(process: Process) -> Outcome:
    arguments = process.arguments
    index = arguments.index("-m") if "-m" in arguments[:3] else len(arguments)
    return process.start_child(arguments[index + 1 :]) if arguments[index + 1 :] else Outcome()


def _run_command_option(process: Process) -> Outcome:
    return process.start_shell(process.parse_options("-c --command").get("-c", "--command") or "")


def _run_repeatedly(process: Process) -> Outcome:
    return process.start_shell(" ".join(process.parse_options("-n --interval", max_operands=0).remainder))


def _run_in_container(process: Process) -> Outcome:
    is_compose = "compose" in process.arguments[:1] or "container" in process.arguments[:1]
    options = process.parse_options(_DOCKER_VALUE_OPTIONS, max_operands=3 if is_compose else 2)
    if options.get_operand(int(is_compose)) not in ("exec", "run"):
        return Outcome()
    state = ShellState(
        process.state.directory,
        {CONTAINER_VARIABLE: "1", "POSTGRES_USER": "postgres", "POSTGRES_DB": "postgres"},
    )
    load_env_files(process, state, options.get_all("--env-file"), override=True)
    for assignment in options.get_all("-e", "--env"):
        name, separator, value = assignment.partition("=")
        state.set_variable(name, value if separator else process.state.environ.get(name, ""), export=True)
    return process.start_child([*options.get_all("--entrypoint"), *options.remainder], state)


WRAPPERS: dict[str, Callable[[Process], Outcome]] = {
    **{name: partial(_run_prefixed, *syntax) for name, syntax in _PREFIX_PROGRAMS.items()},
    **dict.fromkeys(SHELLS, _run_shell),
    **dict.fromkeys(("env", "cross-env"), _run_env),
    **dict.fromkeys(("dotenv", "dotenv-cli", "dotenvx", "@dotenvx/dotenvx", "env-cmd"), _run_dotenv),
    **dict.fromkeys(("doppler", "infisical", "op"), _run_with_secret_manager),
    **dict.fromkeys(
        ("uv", "poetry", "pipenv", "pdm", "bundle", "volta", "asdf", "fnm", "devbox"), _run_in_project
    ),
    **dict.fromkeys(("python", "python3", "python3.15", "py"), _run_python_module),
    **dict.fromkeys(("docker", "docker-compose", "podman"), _run_in_container),
    "mise": lambda process: process.start_child(process.parse_options().remainder),
    **dict.fromkeys(("script", "su"), _run_command_option),
    "command": _run_command_builtin,
    "watch": _run_repeatedly,
}
