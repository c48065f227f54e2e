"""A developer's machine for one test: a home directory, a checkout and the sandbox providers."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.managers import BaseManager
from pathlib import Path

from offlocal.settings import find_executable
from tests.clients.drivers import DRIVERS
from tests.clients.model_api import serve_model_api
from tests.support.node import find_node
from tests.support.stack import get_minimal_environ, start_stack

CLIENT_PROGRAMS = Path(__file__).parent / "node_modules" / ".bin"
CLIENT_TIMEOUT_SECONDS = 180


@dataclass(frozen=True)
class Transcript:
    results: list[str]
    """What the model was given for each step."""
    first_request: dict


class Machine:
    """Lives in a process whose only network is loopback. Tests call its methods through a proxy."""

    def __init__(self, directory):
        self._exit_stack = ExitStack()
        self._user_home, self._checkout = directory / "user", directory / "checkout"
        subprocess.run(["git", "init", "--quiet", self._checkout], check=True, env=get_minimal_environ())
        (directory / "home").symlink_to(self._checkout / ".offlocal")
        self._stack = self._exit_stack.enter_context(start_stack(directory))
        programs = self._user_home / ".local/bin"
        programs.mkdir(parents=True)
        # As `uv tool install` does.
        for target in (
            *find_executable("offlocal"),
            *find_executable("offlocal-mcp"),
            find_node(),
            shutil.which("git"),
        ):
            (programs / Path(target).name).symlink_to(target)
        # Codex runs commands in a login shell, which resets PATH.
        (self._user_home / ".profile").write_text('PATH="$HOME/.local/bin:$PATH"\n')
        (temporary_directory := directory / "tmp").mkdir()
        self._environ = self._stack.environ | {
            "HOME": str(self._user_home),
            "PATH": f"{programs}{os.pathsep}{os.defpath}",
            "TMPDIR": str(temporary_directory),
            "SHELL": "/bin/bash",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        del self._environ["OFFLOCAL_HOME"]

    def get_checkout(self):
        return self._checkout

    def get_user_home(self):
        return self._user_home

    def run_command(self, *command, check=True):
        """Run a command in the checkout, outside any client, and return its output."""
        result = subprocess.run(
            command, cwd=self._checkout, env=self._environ, capture_output=True, text=True, timeout=60
        )
        assert result.returncode == 0 or not check, result.stdout + result.stderr
        return result.stdout

    def run_in_terminal(self, command, answer):
        """Run a command on a pseudo-terminal, and type `answer`."""
        controller, terminal = os.openpty()
        try:
            os.write(controller, answer.encode())
            streams = {"stdin": terminal, "stdout": subprocess.DEVNULL, "stderr": terminal}
            subprocess.run(command, cwd=self._checkout, env=self._environ, check=True, timeout=60, **streams)
        finally:
            os.close(controller)
            os.close(terminal)

    def run_client(self, client_name, steps, *, directory=None, extra_arguments=()):
        """Start the client in `directory`, and let its model perform `steps` in order."""
        driver, directory = DRIVERS[client_name], directory or self._checkout
        calls = [driver.translate_step(step) for step in steps]
        with serve_model_api(driver.wire_format, calls) as (api_url, requests):
            arguments, variables = driver.configure(self._user_home, {self._checkout, directory}, api_url)
            command = [CLIENT_PROGRAMS / driver.program, *driver.arguments, *arguments, *extra_arguments]
            output = _run_process_group(command, directory, self._environ | variables)
        results = driver.wire_format.list_results(requests[-1]) if requests else []
        assert len(results) == len(steps), f"{client_name} stopped after {results}:\n{output}"
        return Transcript(results, requests[0])

    def close(self):
        self._exit_stack.close()


class MachineManager(BaseManager):
    pass


MachineManager.register("create_machine", Machine)


def _run_process_group(command, directory, environ):
    """Return the output. Afterwards, end the background processes that the client left."""
    with tempfile.TemporaryFile() as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        with subprocess.Popen(
            command, cwd=directory, env=environ, start_new_session=True, **streams
        ) as process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(CLIENT_TIMEOUT_SECONDS)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        return output.read().decode(errors="replace")
