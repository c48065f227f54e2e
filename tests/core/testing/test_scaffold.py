"""`offlocal plugin new`."""

import json
import os
import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner

from offlocal.cli.main import offlocal
from offlocal.cli.plugin_new import parse_source_url


def run_plugin_new(name, directory, *options):
    arguments = ["plugin", "new", "--into", str(directory), *options, "--", name]
    return CliRunner().invoke(offlocal, arguments, catch_exceptions=False)


def test_the_generated_plugin_passes_its_own_tests(tmp_path):
    raw_name, name = "offlocal-The-Longest-Name-Allowed", "the_longest_name_allowed"
    reply = json.loads(run_plugin_new(raw_name, tmp_path, "--json").stdout)
    root = tmp_path / f"offlocal-{name.replace('_', '-')}"
    assert (reply["folder"], reply["provider"]) == (str(root), name)
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["entry-points"] == {"offlocal": {name: f"offlocal_{name}:provider"}}
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"],
        cwd=root,
        env={**os.environ, "PYTHONPATH": str(root / "src"), "PYTEST_ADDOPTS": ""},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout
    assert "12 passed" in run.stdout


@pytest.mark.parametrize("name", ["", "9lives", "../up", "a b", "a--b", "é", "x" * 25, "-x"])
def test_a_bad_name_writes_nothing(tmp_path, name):
    result = run_plugin_new(name, tmp_path)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "cannot be a provider's name" in result.stderr


def test_an_installed_providers_name_is_refused(tmp_path):
    assert "installed already" in run_plugin_new("stripe", tmp_path).stderr


def test_an_existing_directory_is_left_alone(tmp_path):
    existing_file = tmp_path / "offlocal-notes" / "README.md"
    existing_file.parent.mkdir()
    existing_file.write_text("mine", encoding="utf-8")
    assert "Cannot create" in run_plugin_new("notes", tmp_path).stderr
    assert [path.read_text(encoding="utf-8") for path in existing_file.parent.iterdir()] == ["mine"]


def test_the_instructions_never_ask_an_index_for_offlocal(tmp_path):
    assert "offlocal[testing] @ " in run_plugin_new("notes", tmp_path).stdout


def test_the_source_is_where_offlocal_was_installed_from():
    git = {"url": "https://example.com/offlocal.git", "vcs_info": {"vcs": "git", "commit_id": "4f1c9a2"}}
    assert parse_source_url(json.dumps(git)) == "git+https://example.com/offlocal.git@4f1c9a2"
    assert (
        parse_source_url(json.dumps({"url": "file:///clone", "dir_info": {"editable": True}}))
        == "file:///clone"
    )
    assert (
        parse_source_url(json.dumps({**git, "url": "file:///clone"})) == "git+file://localhost/clone@4f1c9a2"
    )
    assert parse_source_url(None) is None
