"""Mutation testing of policy and approvals with mutmut: python -m scripts.mutate [MUTANT NAME PATTERN...]

It prints the diff of each mutant that survives, and then fails. mutmut finds a package only in the working
directory, `src` or `source`, so it runs on a temporary copy. `[tool.mutmut]` has its settings.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

REPOSITORY_ROOT = Path(__file__).resolve().parents[1]
MUTMUT_COMMAND = [sys.executable, "-m", "mutmut"]


def copy_project(destination: Path) -> None:
    ignore = shutil.ignore_patterns("node_modules", "__pycache__")
    shutil.copytree(REPOSITORY_ROOT / "core", destination / "src", ignore=ignore)
    shutil.copytree(REPOSITORY_ROOT / "tests", destination / "tests", ignore=ignore)
    shutil.copy(REPOSITORY_ROOT / "pyproject.toml", destination)


def list_survivors(directory: Path) -> list[str]:
    output = subprocess.check_output([*MUTMUT_COMMAND, "results"], cwd=directory, encoding="utf-8")
    results = (line.strip().partition(": ") for line in output.splitlines())
    return [name for name, _, status in results if status in ("survived", "no tests")]


def main() -> int:
    with TemporaryDirectory() as directory_name:
        copy_project(directory := Path(directory_name))
        if exit_code := subprocess.call([*MUTMUT_COMMAND, "run", *sys.argv[1:]], cwd=directory):
            return exit_code
        survivors = list_survivors(directory)
        for name in survivors:
            subprocess.run([*MUTMUT_COMMAND, "show", name], cwd=directory, check=True)
        return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main())
