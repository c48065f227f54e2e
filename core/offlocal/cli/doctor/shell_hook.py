"""Check that a client's shell hook is installed, enabled, and stops a command."""

import json
import subprocess
from collections.abc import Iterator

from offlocal.cli.clients import Client
from offlocal.cli.clients.config_file import ConfigFile
from offlocal.cli.clients.hooks import HookFile, find_hook_file, is_hook_package_installed
from offlocal.cli.clients.hooks.formats import SettingsHookFile
from offlocal.cli.clients.hooks.installation import CODEX_TRUST_NOTE
from offlocal.cli.doctor.check import Check
from offlocal.settings import Settings

# It is denied only after the parser, the plugins and the home have loaded, and it is not recorded.
_TEST_COMMAND = "offlocal hook"
_TIMEOUT_SECONDS = 30


def check_shell_hook(settings: Settings, client: Client) -> Iterator[Check]:
    if not (hook_file := find_hook_file(client)):
        return
    subject, fix = f"{client.title} shell hook", f"Run `offlocal install {client.name}`."
    if not (command := hook_file.find_command()):
        if is_hook_package_installed():
            yield Check(
                "warn", subject, f"{hook_file.path} has no hook, so shell commands are unchecked.", fix
            )
    elif not _is_test_command_denied(settings, hook_file, command):
        yield Check("error", subject, f"`{command}` did not stop a test command.", fix)
    elif setting := _find_disabling_setting(settings, client):
        yield Check("error", subject, f"{setting} turns the hook off.", "Remove that setting.")
    elif client.name == "codex" and not _is_trusted_by_codex(client, hook_file):
        yield Check(
            "warn", subject, "The hook works, but Codex has not been told to trust it.", CODEX_TRUST_NOTE
        )
    else:
        yield Check("ok", subject, f"The hook in {hook_file.path} stopped a test command.")


def _is_test_command_denied(settings: Settings, hook_file: HookFile, command: str) -> bool:
    tool_input = {"command": _TEST_COMMAND}
    event = (
        {"tool_name": hook_file.tool_name, "tool_input": tool_input} if hook_file.tool_name else tool_input
    )
    try:
        # Through a shell, as the client runs it.
        result = subprocess.run(
            command,
            shell=True,
            input=json.dumps({**event, "cwd": str(settings.checkout)}).encode(),
            env=settings.environ,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return False
    return result.returncode == 0 and b'"deny"' in result.stdout and _TEST_COMMAND.encode() in result.stdout


def _find_disabling_setting(settings: Settings, client: Client) -> str | None:
    directory, checkout = client.get_user_directory(), settings.checkout
    candidates = {
        "claude-code": (
            [
                directory / "settings.json",
                checkout / ".claude/settings.json",
                checkout / ".claude/settings.local.json",
            ],
            ("disableAllHooks",),
            True,
        ),
        "codex": ([client.user_file(), client.get_config_path(checkout)], ("features", "hooks"), False),
        "gemini": ([client.user_file(), client.get_config_path(checkout)], ("hooksConfig", "enabled"), False),
    }
    paths, keys, disabling_value = candidates.get(client.name, ([], (), None))
    return next(
        (f"{'.'.join(keys)} in {path}" for path in paths if ConfigFile(path).get(*keys) is disabling_value),
        None,
    )


def _is_trusted_by_codex(client: Client, hook_file: HookFile) -> bool:
    """Codex keys its trust by the file, the event, and the indexes of the group and the hook."""
    assert isinstance(hook_file, SettingsHookFile)
    keys, _ = next(hook_file.list_hooks(ConfigFile(hook_file.path)))
    name = f"{hook_file.path}:pre_tool_use:{keys[2]}:{keys[4] if keys[3:] else 0}"
    state = ConfigFile(client.user_file()).get("hooks", "state", name)
    return isinstance(state, dict) and "trusted_hash" in state and state.get("enabled") is not False
