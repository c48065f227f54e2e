"""A plugin that misbehaves is reported by name, and the rest keep working."""

import sys

import pluggy
import pytest

from offlocal.plugin import Provider, Resource
from offlocal.registry.loader import PluginLoader
from offlocal.registry.tools import ToolRegistry
from offlocal.tools.builtin import BUILTIN_TOOLS
from tests.support import box_provider


def build_plugin(name="other", action="other_read", capability="read", **hooks):
    provider = Provider(name, title="Other", resource=Resource)

    async def handler(call):
        """Read."""

    handler.__name__ = action
    provider.action(capability=capability)(provider.describe(handler))
    vars(provider).update(hooks)
    return provider


@pluggy.HookimplMarker("offlocal")(wrapper=True)
def wrap_action(call, action, arguments):
    return (yield)


@pytest.mark.parametrize(
    ("load", "cause"),
    [
        (lambda: __import__("no_such_module"), "ModuleNotFoundError"),
        (lambda: sys.exit(3), "SystemExit"),
        (object, "lacks offlocal_list_tools"),
        (lambda: build_plugin(name="box"), "'box' is taken"),
        (lambda: build_plugin(name="Bad Name"), "must match"),
        (lambda: build_plugin(action="read_box"), "'read_box' is taken"),
        (lambda: build_plugin(action="set_policy_rule"), "'set_policy_rule' is taken"),
        (lambda: build_plugin(capability="anything"), "needs a capability"),
        (lambda: build_plugin(offlocal_perform_action=wrap_action), "wrappers are refused"),
    ],
)
def test_an_invalid_plugin_registers_nothing(load, cause):
    registry = ToolRegistry(BUILTIN_TOOLS)
    PluginLoader(registry).load("box", lambda: box_provider.provider)
    PluginLoader(registry).load("culprit", load)
    (problem,) = registry.problems
    assert "'culprit'" in problem
    assert cause in problem
    assert {tool.provider for tool in registry.list_actions()} == set(registry.plugins) == {"box"}


def test_what_a_plugin_prints_does_not_reach_stdout(capsys):
    registry = ToolRegistry(BUILTIN_TOOLS)
    PluginLoader(registry).load("noisy", lambda: sys.stdout.write("hello") and build_plugin())
    assert (capsys.readouterr().out, list(registry.plugins)) == ("", ["other"])
    assert "'noisy' printed" in registry.problems[0]


def test_the_setting_limits_which_plugins_load():
    registry = ToolRegistry(BUILTIN_TOOLS)
    PluginLoader(registry).load_installed({"github", "vercl"})
    assert list(registry.plugins) == ["github"]
    assert "Did you mean 'vercel'?" in registry.problems[0]
