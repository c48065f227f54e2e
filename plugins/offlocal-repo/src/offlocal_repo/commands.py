"""The fixed test commands, and the plan to run one."""

import os
import shutil
import time
from typing import Any

from anyio.to_thread import run_sync

from offlocal.plugin import OfflocalError, Plan
from offlocal_repo.output import OutputBuffer
from offlocal_repo.patch_history import PatchHistory, lock_repository
from offlocal_repo.patching import format_path_list
from offlocal_repo.processes import run_process
from offlocal_repo.repository import Repository
from offlocal_repo.status import read_status

COMMANDS = {
    "python_pytest": "python -m pytest -q",
    "go_test": "go test ./...",
    "node_test": "npm test --",
    "node_lint": "npm run lint --",
    "maven_test": "mvn test",
    "gradle_test": "./gradlew test",
}
# CI keeps runners out of watch mode. Python would trust bytecode made in the same second as a patch.
_TEST_ENVIRON = {"CI": "true", "NO_COLOR": "1", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONUNBUFFERED": "1"}
_SERVER_VARIABLE_PREFIXES = ("OFFLOCAL_", "MCP_")


def plan_test(
    repository: Repository, command_key: str, requested_timeout_seconds: float | None, holds_credentials: bool
) -> Plan:
    command = COMMANDS[command_key]
    timeout_seconds = min(
        requested_timeout_seconds or repository.settings.test_timeout_seconds,
        repository.settings.test_timeout_seconds,
    )
    name, *arguments = command.split()
    environ = _build_environ(repository, name)
    program = _find_program(repository, name, environ)

    def find_unreviewed_files() -> dict[str, str]:
        return PatchHistory(repository).find_unreviewed_files() if holds_credentials else {}

    unreviewed_files = find_unreviewed_files()

    async def perform() -> dict[str, Any]:
        output = OutputBuffer()
        async with lock_repository(repository, timeout_seconds):
            if await run_sync(find_unreviewed_files) != unreviewed_files:
                raise OfflocalError(
                    "A patch was applied after this run was planned, so nothing was run.", "Call it again."
                )
            status_before = await run_sync(read_status, repository)
            start_time = time.monotonic()
            exit_code = await run_process(
                [program, *arguments], repository.root, environ, timeout_seconds, output.read_pipe
            )
            duration_seconds = round(time.monotonic() - start_time, 2)
            await run_sync(
                lambda: PatchHistory(repository).record_test_run(status_before, read_status(repository))
            )
        outcome = {"timed_out": True} if exit_code is None else {"exit_code": exit_code}
        output_fields = await run_sync(output.summarize, repository.redactor, repository.max_page_bytes)
        return {
            "command": command,
            "passed": exit_code == 0,
            **outcome,
            "seconds": duration_seconds,
            **output_fields,
        }

    path_list = format_path_list(list(unreviewed_files))
    reason = f"It runs code that the agent patched ({path_list}) on a server that holds credentials."
    return Plan(
        f"Run {command}",
        perform,
        preview={"command": command, "folder": str(repository.root), "patched_files": list(unreviewed_files)},
        side_effects=["Runs the repository's code with the rights of the server's user."],
        content=[str(repository.root), program, unreviewed_files],
        needs_approval=reason if unreviewed_files else None,
        waivable=True,
    )


def _build_environ(repository: Repository, name: str) -> dict[str, str]:
    environ = {
        variable: value
        for variable, value in repository.environ.items()
        if not variable.startswith(_SERVER_VARIABLE_PREFIXES)
    }
    environ.setdefault("PATH", os.defpath)
    candidates = (
        directory / venv for directory in (repository.root, repository.git_root) for venv in (".venv", "venv")
    )
    if name == "python" and (
        venv := next((path for path in candidates if (path / "pyvenv.cfg").is_file()), None)
    ):
        scripts_directory = venv / ("Scripts" if os.name == "nt" else "bin")
        environ |= {"VIRTUAL_ENV": str(venv), "PATH": f"{scripts_directory}{os.pathsep}{environ['PATH']}"}
    return environ | _TEST_ENVIRON


def _find_program(repository: Repository, name: str, environ: dict[str, str]) -> str:
    if name.startswith("./"):
        if program := shutil.which(name[2:], path=repository.root):
            return program
        raise OfflocalError(f"The repository has no executable {name}.", "Choose another command_key.")
    for candidate in ("python", "python3") if name == "python" else (name,):
        if program := shutil.which(candidate, path=environ["PATH"]):
            return program
    raise OfflocalError(f"{name} was not found.", "A person can install it, or add it to the server's PATH.")
