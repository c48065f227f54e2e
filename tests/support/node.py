"""Commands for the Node programs in tests/node. Tests never install them; they skip and say how to."""

import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
NODE_DIR = CHECKOUT / "tests" / "node"
LOCAL_NODE = CHECKOUT / ".tools" / "node" / "bin" / "node"
LOOPBACK_PRELOAD = NODE_DIR / "loopback.cjs"
INSTALL_COMMAND = "npm install --prefix tests/node --no-package-lock"


def build_node_command(name: str, min_node: int = 20) -> list[str]:
    """`[node, script]` for a package (or alias) in tests/node/package.json, or for one of their bins."""
    return [find_node(min_node), str(_find_script(name))]


def find_node(min_node: int = 20) -> str:
    """The Node on PATH if it is new enough, else the checkout's own."""
    for candidate in (shutil.which("node"), shutil.which(LOCAL_NODE)):
        if candidate and _get_major_version(candidate) >= min_node:
            return candidate
    pytest.skip(f"needs Node {min_node}+ on PATH or as .tools/node/bin/node, then: {INSTALL_COMMAND}")


@cache
def _get_major_version(program: str) -> int:
    version = subprocess.check_output([program, "--version"], encoding="utf-8")
    return int(version.removeprefix("v").partition(".")[0])


def _find_script(name: str) -> Path:
    package_names = _read_manifest(NODE_DIR)["devDependencies"]
    directories = [
        NODE_DIR / "node_modules" / package
        for package in ([name] if name in package_names else package_names)
    ]
    installed_directories = [directory for directory in directories if (directory / "package.json").is_file()]
    # Not node_modules/.bin: two aliases of one package share a link there, and the last one installed wins.
    scripts = {
        directory / script
        for directory in installed_directories
        for command, script in _read_manifest(directory).get("bin", {}).items()
        if command == name or (name in package_names and _is_main_bin(directory, command))
    }
    if not scripts and installed_directories != directories:
        pytest.skip(f"needs {name}, which is not installed: {INSTALL_COMMAND}")
    if len(scripts) != 1:
        raise LookupError(
            f"{name!r} names {len(scripts)} programs; the packages are {', '.join(package_names)}"
        )
    return scripts.pop()


def _is_main_bin(directory: Path, command: str) -> bool:
    manifest = _read_manifest(directory)
    return len(manifest["bin"]) == 1 or command == manifest["name"].rpartition("/")[2]


def _read_manifest(directory: Path) -> dict:
    return json.loads((directory / "package.json").read_text(encoding="utf-8"))
