import json
import shutil
import subprocess

import pytest

from tests.support import node as node_support
from tests.support.node import INSTALL_COMMAND, LOOPBACK_PRELOAD, NODE_DIR, build_node_command, find_node


def output(*command):
    return subprocess.check_output(command, encoding="utf-8", timeout=60)


def test_the_inspectors_cli_starts():
    assert "--method" in output(*build_node_command("mcp-inspector", min_node=22), "--cli", "--help")


def test_a_package_and_its_bin_name_the_same_program():
    assert build_node_command("@modelcontextprotocol/inspector") == build_node_command("mcp-inspector")


@pytest.mark.parametrize("alias", ["conformance-legacy", "conformance-modern"])
def test_each_alias_runs_its_own_version(alias):
    pin = json.loads((NODE_DIR / "package.json").read_bytes())["devDependencies"][alias]
    assert output(*build_node_command(alias, min_node=22), "--version").strip() == pin.rpartition("@")[2]


@pytest.mark.parametrize("name", ["conformance", "no-such-tool"])
def test_an_ambiguous_or_unknown_name_is_an_error(name):
    with pytest.raises(LookupError, match=name):
        build_node_command(name)


def test_a_missing_package_skips_with_the_install_command(monkeypatch, tmp_path):
    shutil.copy(NODE_DIR / "package.json", tmp_path)
    monkeypatch.setattr(node_support, "NODE_DIR", tmp_path)
    with pytest.raises(pytest.skip.Exception, match=INSTALL_COMMAND):
        build_node_command("emulate")


def test_too_old_a_node_skips():
    with pytest.raises(pytest.skip.Exception, match="needs Node 999"):
        build_node_command("emulate", min_node=999)


@pytest.mark.parametrize("arguments", ["0, '127.0.0.2'", "{port: 0, host: '127.0.0.2'}"])
def test_the_preload_overrides_the_host_that_a_program_asks_for(arguments):
    program = (
        f"const server = require('net').createServer(); server.listen({arguments}, () => server.close())"
    )
    assert '"address":"127.0.0.1"' in output(find_node(), "--require", LOOPBACK_PRELOAD, "--eval", program)
