"""Install outside the checkout, as users do. These tests need the package index."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.stack import get_minimal_environ

ROOT = Path(__file__).resolve().parents[2]
UV = os.environ.get("UV") or shutil.which("uv")
SCRIPTS = "Scripts" if os.name == "nt" else "bin"

pytestmark = pytest.mark.skipif(not UV, reason="needs uv; `python dev.py test` brings it")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the working tree's sources."""
    copy = tmp_path_factory.mktemp("source")
    for name in ("core", "plugins"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "sources")):
        subprocess.run(["git", *identity, *arguments], cwd=copy, check=True)
    return copy


@pytest.fixture(scope="module")
def wheels(repository, tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheels")
    subprocess.run(
        [UV, "build", "-q", "--wheel", "--all-packages", "-o", directory], cwd=repository, check=True
    )
    return {wheel.name.partition("-")[0]: wheel for wheel in directory.glob("*.whl")}


def install(directory, *requirements):
    environ = os.environ | {"UV_COMPILE_BYTECODE": "0"}
    subprocess.run([UV, "venv", "-q", "--python", sys.executable, "env"], cwd=directory, check=True)
    subprocess.run(
        [UV, "pip", "install", "-q", "--python", "env", *requirements], cwd=directory, env=environ, check=True
    )

    def offlocal(*arguments):
        command, home_variable = (
            directory / "env" / SCRIPTS / "offlocal",
            {"OFFLOCAL_HOME": str(directory / "home")},
        )
        return subprocess.check_output(
            [command, *arguments], cwd=directory, env=get_minimal_environ() | home_variable, encoding="utf-8"
        )

    return offlocal


def list_providers(offlocal):
    return [plugin["provider"] for plugin in json.loads(offlocal("plugins", "--json"))["plugins"]]


def test_the_wheels_run_the_demo(wheels, tmp_path):
    offlocal = install(tmp_path, *wheels.values())
    assert "Approval required" in offlocal("demo")
    assert "console" in offlocal("--help")


def test_a_git_url_runs_the_demo(repository, tmp_path):
    offlocal = install(tmp_path, f"offlocal[all] @ git+{repository.as_uri()}")
    assert "Approval required" in offlocal("demo")
    assert set(list_providers(offlocal)) >= {
        "github",
        "railway",
        "repo",
        "runtime",
        "stripe",
        "supabase",
        "vercel",
    }


def test_the_core_with_one_plugin_installs_none_of_the_others(wheels, tmp_path):
    offlocal = install(tmp_path, wheels["offlocal"], wheels["offlocal_vercel"])
    assert list_providers(offlocal) == ["vercel"]
    packages = {path.name for path in (tmp_path / "env").glob("**/site-packages/*")}
    assert packages & {"offlocal_vercel", "gql"} == {"offlocal_vercel"}
