"""The time that `offlocal hook` adds to a shell command, as a multiple of a bare Python start."""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measurement import print_ratio, time_interleaved
from offlocal.settings import find_executable

_REFERENCE = "a bare Python start"
_MAX_RATIO = 3
_UNRELATED_COMMANDS = {
    "git status": "git status --short && git diff | head -50",
    "a package script": "cd web && npm test -- --run 2>&1 | tail -20",
    "a shell script": "bash scripts/check.sh",
    "a search for a provider": "grep -rn stripe web/src supabase/migrations",
}
_OTHER_COMMANDS = {
    "a mention that must be parsed": "npm install stripe",
    "a provider command": "vercel --prod",
}
_FILES = {
    "web/package.json": json.dumps({"scripts": {"test": "vitest", "deploy": "vercel --prod"}}),
    "scripts/check.sh": "#!/bin/sh\nset -e\nruff check .\npytest -q\n",
    ".offlocal/config.yaml": "projects: {}\n",
}


def run(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for path, text in _FILES.items():
            (directory / path).parent.mkdir(exist_ok=True)
            (directory / path).write_text(text, encoding="utf-8")
        environ = os.environ | {"OFFLOCAL_HOME": str(directory / ".offlocal"), "XDG_CACHE_HOME": name}
        start_process = partial(subprocess.run, env=environ, check=True, capture_output=True)
        candidates = {_REFERENCE: partial(start_process, [sys.executable, "-c", "pass"])}
        for label, command in (_UNRELATED_COMMANDS | _OTHER_COMMANDS).items():
            event = json.dumps({"cwd": name, "tool_name": "Bash", "tool_input": {"command": command}})
            hook_command = [*find_executable("offlocal"), "hook", "claude-code"]
            candidates[label] = partial(start_process, hook_command, input=event.encode())
        samples = time_interleaved(candidates, rounds, repeats=3)
    for label in _UNRELATED_COMMANDS | _OTHER_COMMANDS:
        max_ratio = _MAX_RATIO if label in _UNRELATED_COMMANDS else None
        print_ratio(f"Hook, {label}", samples[label], samples[_REFERENCE], _REFERENCE, max_ratio)
