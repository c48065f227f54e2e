#!/usr/bin/env python3
"""Run or test offlocal from this clone. It needs Python 3.15 and git, and installs uv if needed.

python dev.py run ARGUMENTS...    the `offlocal` command, with every plugin
python dev.py test [ARGUMENTS...]  the tests; the arguments go to pytest
python dev.py uv ARGUMENTS...     uv itself
"""

import os
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path

# This file keeps to old syntax, so that an older Python reaches the version check.
MIN_PYTHON_VERSION = (3, 15)
ROOT = Path(__file__).resolve().parent
LOCAL_UV_DIRECTORY = ROOT / ".tools" / "uv"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def find_uv() -> str:
    if uv_path := shutil.which("uv") or shutil.which("uv", path=str(LOCAL_UV_DIRECTORY / SCRIPTS)):
        return uv_path
    sys.stderr.write(f"Installing uv into {LOCAL_UV_DIRECTORY}\n")
    install_command = [
        str(LOCAL_UV_DIRECTORY / SCRIPTS / "python"),
        "-m",
        "pip",
        "--disable-pip-version-check",
        "install",
        "-q",
        "uv",
    ]
    if subprocess.call([sys.executable, "-m", "venv", str(LOCAL_UV_DIRECTORY)]) or subprocess.call(
        install_command
    ):
        sys.exit("uv could not be installed. Install it yourself (https://docs.astral.sh/uv/) and try again.")
    return str(LOCAL_UV_DIRECTORY / SCRIPTS / "uv")


def main() -> int:
    if sys.version_info[:2] < MIN_PYTHON_VERSION:
        sys.exit(
            f"offlocal needs Python 3.15 or newer, but {sys.executable} is {platform.python_version()}. "
            "Install Python 3.15 (for example with `uv python install 3.15`) and run dev.py with it."
        )
    subcommand, *arguments = sys.argv[1:] or [""]
    if subcommand not in ("run", "test", "uv"):
        sys.exit(__doc__)
    uv = find_uv()
    in_project = [uv, "run", "--project", str(ROOT), "--all-packages"]
    command = {
        "run": [*in_project, "--no-dev", "--extra", "postgres", "offlocal"],
        "test": [
            *in_project,
            "--all-extras",
            "pytest",
            "--numprocesses=auto",
            "--dist=loadfile",
            "--no-loadscope-reorder",
        ],
        "uv": [uv],
    }[subcommand]
    if subcommand == "test":
        os.chdir(ROOT)
    if os.name != "nt":
        os.execv(uv, [*command, *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)  # The child gets Ctrl+C too, and decides.
    return subprocess.call([*command, *arguments])


if __name__ == "__main__":
    sys.exit(main())
