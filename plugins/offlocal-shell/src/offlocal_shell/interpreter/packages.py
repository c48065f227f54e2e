"""Package managers and task runners: the scripts of package.json, `npx`, and the recipes of a Makefile."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from offlocal.utils.command_options import CommandOptions
from offlocal_shell.interpreter.files import UNKNOWN_TEXT
from offlocal_shell.interpreter.makefiles import run_make
from offlocal_shell.interpreter.process import Process
from offlocal_shell.interpreter.state import Outcome, ShellState
from offlocal_shell.interpreter.wrappers import load_env_files
from offlocal_shell.words import INSTALL_COMMANDS, LIFECYCLE_SCRIPTS, PACKAGE_MANAGERS

_DIRECTORY_OPTIONS = ("--prefix", "-C", "--dir", "--cwd")
_WORKSPACE_OPTIONS = ("--workspace", "--filter", "-F")
_VALUE_OPTIONS = " ".join([*_DIRECTORY_OPTIONS, *_WORKSPACE_OPTIONS, "-p --package -c --call --env-file"])
_RUN_COMMANDS = ("run", "run-script")
_EXEC_COMMANDS = ("exec", "x", "dlx")
_NPM_SCRIPT_COMMANDS = {"test": "test", "t": "test", "start": "start", "stop": "stop", "restart": "restart"}
_MANAGEMENT_COMMANDS = frozenset(
    {"add", "remove", "update", "upgrade", "why", "list", "info", "view", "link"}
)


def _run_package_manager(process: Process) -> Outcome:
    is_npm = process.program == "npm"
    value_options = _VALUE_OPTIONS + " -w" * is_npm
    options = process.parse_options(value_options, max_operands=0)
    command = "".join(options.remainder[:1])
    if is_npm:
        # npm takes every option before `--` for itself.
        options = process.parse_options(value_options)
        words = [*options.operands[1:], *options.remainder]
    elif command in (*_RUN_COMMANDS, *_EXEC_COMMANDS, "workspace"):
        options = process.parse_options(value_options, max_operands=1)
        words = options.remainder
    else:
        words = options.remainder
    state = process.state.fork()
    state.change_directory(options.get(*_DIRECTORY_OPTIONS) or ".")
    load_env_files(process, state, options.get_all("--env-file"), override=False)
    selectors = options.get_all(*_WORKSPACE_OPTIONS, "-w")
    if command == "workspace":
        selectors, words = words[:1], words[2:] if words[1:2] == ["run"] else words[1:]
    elif options.has("-r", "--recursive", "--workspaces") and not selectors:
        selectors = ["*"]
    outcome = Outcome()
    for directory in _list_workspaces(process, state, selectors) if selectors else [state.directory]:
        (child := state.fork()).change_directory(directory)
        outcome = _run_subcommand(process, child, command, words, options)
    return outcome


def _run_subcommand(
    process: Process, state: ShellState, command: str, words: Sequence[str], options: CommandOptions
) -> Outcome:
    if command in _EXEC_COMMANDS:
        return _execute_package(process, state, options, words)
    if command == "pkg":
        return _set_scripts(process, state, words)
    if command in LIFECYCLE_SCRIPTS or (process.program == "yarn" and not command):
        for name in _list_lifecycle_scripts(process, command or "install", words):
            _run_package_script(process, state, name, [], always_run_hooks=True)
        return Outcome()
    if process.program == "npm" and command not in _RUN_COMMANDS:
        words = [_NPM_SCRIPT_COMMANDS[command], *words] if command in _NPM_SCRIPT_COMMANDS else []
    if not words or command in _MANAGEMENT_COMMANDS:
        return Outcome()
    arguments = words[2:] if words[1:2] == ["--"] else words[1:]
    if _run_package_script(process, state, words[0], arguments) or process.program == "npm":
        return Outcome()
    return process.start_child(words, state)


def _list_lifecycle_scripts(process: Process, command: str, words: Sequence[str]) -> Sequence[str]:
    has_operands = any(not word.startswith("-") and word != command for word in words)
    installs_packages = command in INSTALL_COMMANDS and has_operands
    prints_version = command == "version" and not has_operands and process.program in ("npm", "pnpm")
    if installs_packages or prints_version or {"--ignore-scripts", "--help", "-h"} & set(process.arguments):
        return ()
    return LIFECYCLE_SCRIPTS[command]


def _set_scripts(process: Process, state: ShellState, words: Sequence[str]) -> Outcome:
    """`npm pkg set scripts.NAME=COMMAND`."""
    directory, scripts = _find_scripts(process, state.directory)
    scripts |= dict(
        word.removeprefix("scripts.").split("=", 1) for word in words if re.match(r"scripts\..+=", word)
    )
    process.files.write(
        directory / "package.json", json.dumps(_read_manifest(process, directory) | {"scripts": scripts})
    )
    return Outcome()


def _run_npx(process: Process) -> Outcome:
    options, state = process.parse_options(f"{_VALUE_OPTIONS} -w", max_operands=0), process.state.fork()
    return _execute_package(process, state, options, options.remainder)


def _execute_package(
    process: Process, state: ShellState, options: CommandOptions, words: Sequence[str]
) -> Outcome:
    if script := options.get("-c", "--call"):
        return process.start_shell(script, state=state)
    return process.start_child(words, state)


def _run_package_script(
    process: Process,
    state: ShellState,
    name: str,
    arguments: Sequence[str],
    *,
    always_run_hooks: bool = False,
) -> bool:
    """Return whether the nearest package.json has the script."""
    directory, scripts = _find_scripts(process, state.directory)
    if name not in scripts and not always_run_hooks:
        return False
    for script_name, extra_arguments in ((f"pre{name}", ()), (name, arguments), (f"post{name}", ())):
        if isinstance(script := scripts.get(script_name), str):
            (child := state.fork()).change_directory(directory)
            process.start_shell(f"{script} {shlex.join(extra_arguments)}", state=child)
    return True


def _run_script_list(process: Process) -> Outcome:
    """npm-run-all takes names of scripts, and concurrently takes commands or `npm:NAME`."""
    names = _find_scripts(process, process.state.directory)[1]
    for operand in process.parse_options("-n --names -c --prefix-colors").operands:
        manager, _, pattern = operand.partition(":")
        if process.program != "concurrently":
            pattern = operand
        elif manager not in PACKAGE_MANAGERS:
            process.start_shell(operand)
            continue
        pattern, *arguments = pattern.split() or [""]
        for name in names:
            if fnmatchcase(name, pattern):
                _run_package_script(
                    process, process.state, name, [word for word in arguments if word != "--"]
                )
    return Outcome()


def _run_turbo(process: Process) -> Outcome:
    options = process.parse_options("--filter -F")
    for directory in _list_workspaces(process, process.state, options.get_all("--filter", "-F") or ["*"]):
        (state := process.state.fork()).change_directory(directory)
        for name in options.operands:
            _run_package_script(process, state, name, options.remainder)
    return Outcome()


def _run_node(process: Process) -> Outcome:
    options = process.parse_options("--run --env-file -r --require --import -e -p", max_operands=0)
    state = process.state.fork()
    if name := options.get("--run"):
        _run_package_script(process, state, name, options.remainder)
    elif options.remainder and "node_modules" in options.remainder[0]:
        load_env_files(process, state, options.get_all("--env-file"), override=False)
        if "dotenv/config" in options.get_all("-r", "--require", "--import"):
            env_path = state.environ.get("DOTENV_CONFIG_PATH") or ".env"
            load_env_files(process, state, [env_path], override="DOTENV_CONFIG_OVERRIDE" in state.environ)
        package = options.remainder[0].rpartition("node_modules/")[2].removeprefix(".bin/").partition("/")[0]
        return process.start_child([package, *options.remainder[1:]], state)
    return Outcome()


def _find_scripts(process: Process, start: Path) -> tuple[Path, dict[str, Any]]:
    for directory in (start, *start.parents):
        if manifest := _read_manifest(process, directory):
            scripts = manifest.get("scripts")
            return directory, scripts if isinstance(scripts, dict) else {}
    return start, {}


def _read_manifest(process: Process, directory: Path) -> dict[str, Any]:
    try:
        manifest = json.loads(process.read_file(directory / "package.json") or "")
    except ValueError:
        return {}
    return manifest if isinstance(manifest, dict) else {}


def _list_workspaces(process: Process, state: ShellState, selectors: Sequence[str]) -> Iterator[Path]:
    """A selector is a package's name or its directory. If none matches, the current package stands in."""
    has_match = False
    for root in (state.directory, *state.directory.parents):
        patterns = _read_manifest(process, root).get("workspaces") or re.findall(
            r"""(?m)^\s*-\s*['"]?([^'"\s!]+)""", process.read_file(root / "pnpm-workspace.yaml") or ""
        )
        for pattern in patterns.get("packages", ()) if isinstance(patterns, dict) else patterns:
            for path in process.files.list_matches(root, f"{pattern.replace('**', '*')}/package.json"):
                name = str(_read_manifest(process, path.parent).get("name"))
                names = (
                    name,
                    name.rpartition("/")[2],
                    path.parent.relative_to(root, walk_up=True).as_posix(),
                )
                if any(_matches_selector(names, selector) for selector in selectors):
                    has_match = True
                    yield path.parent
        if patterns:
            break
    if not has_match:
        directories = [state.directory / selector for selector in selectors]
        yield from [path for path in directories if _read_manifest(process, path)] or [state.directory]


def _matches_selector(names: Sequence[str], selector: str) -> bool:
    return UNKNOWN_TEXT in selector or any(fnmatchcase(name, selector.strip("./^{}")) for name in names)


PACKAGE_PROGRAMS: dict[str, Callable[[Process], Outcome]] = {
    **dict.fromkeys(PACKAGE_MANAGERS, _run_package_manager),
    **dict.fromkeys(("npx", "pnpx", "bunx"), _run_npx),
    **dict.fromkeys(("npm-run-all", "run-s", "run-p", "concurrently"), _run_script_list),
    "turbo": _run_turbo,
    "node": _run_node,
    "make": run_make,
}
