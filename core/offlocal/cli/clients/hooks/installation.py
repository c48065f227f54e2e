"""Plan the file changes that add the shell hook for a checkout, or remove it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from offlocal.cli.clients.definitions import Client
from offlocal.cli.clients.file_changes import FileChange
from offlocal.cli.clients.hooks.formats import build_hook_command, find_hook_file
from offlocal.errors import OfflocalError
from offlocal.settings import Settings
from offlocal.utils.hook_registry import USER_SCOPE, get_hook_registry_path, load_hook_registry

CODEX_TRUST_NOTE = (
    'Codex skips a hook silently until you trust it. Start `codex` and accept it under "Hooks need review".'
)


@dataclass(frozen=True)
class HookPlan:
    changes: Sequence[FileChange] = ()
    notes: Sequence[str] = ()


def is_hook_package_installed() -> bool:
    return find_spec("offlocal_shell") is not None


def plan_hook_addition(
    client: Client,
    checkout: Path | None,
    settings: Settings,
    planned_changes: Sequence[FileChange],
    *,
    is_remote: bool,
) -> HookPlan:
    if not (hook_file := find_hook_file(client)):
        return HookPlan()
    if not is_hook_package_installed():
        return HookPlan(notes=["Shell commands are not checked, because offlocal-shell is not installed."])
    if is_remote:
        return HookPlan(
            notes=["Shell commands are not checked, because the hook cannot ask a server at a URL."]
        )
    try:
        hook_change = hook_file.plan_addition(build_hook_command(client), planned_changes)
    except OfflocalError as error:
        raise OfflocalError(error.message, f"{error.next_step} --no-hook skips the hook.") from None
    homes = load_hook_registry().get(client.name, {}) | {str(checkout or USER_SCOPE): str(settings.home)}
    notes = [f"Added the shell hook to {hook_file.path}."] if hook_change else []
    if hook_change and client.name == "codex":
        notes.append(CODEX_TRUST_NOTE)
    return HookPlan(list(filter(None, [hook_change, _plan_registry_update(client, homes)])), notes)


def plan_hook_removal(
    client: Client, checkout: Path | None, planned_changes: Sequence[FileChange]
) -> HookPlan:
    """The hook stays while another checkout needs it. Without `checkout`, it is removed for all of them."""
    if not (hook_file := find_hook_file(client)):
        return HookPlan()
    homes = {
        scope: home
        for scope, home in load_hook_registry().get(client.name, {}).items()
        if checkout and scope != str(checkout) and Path(scope).exists()
    }
    registry_changes = list(filter(None, [_plan_registry_update(client, homes)]))
    if homes:
        scopes = ", ".join(scope or "your own config" for scope in homes)
        return HookPlan(registry_changes, [f"The shell hook stays for {scopes}. --user removes it."])
    if hook_change := hook_file.plan_removal(planned_changes):
        return HookPlan([hook_change, *registry_changes], [f"Removed the shell hook from {hook_file.path}."])
    return HookPlan(registry_changes)


def _plan_registry_update(client: Client, homes: dict[str, str]) -> FileChange | None:
    registry = load_hook_registry()
    if registry.get(client.name, {}) == homes:
        return None
    registry = {name: entries for name, entries in (registry | {client.name: homes}).items() if entries}
    return FileChange(get_hook_registry_path(), json.dumps(registry, indent=2).encode() if registry else None)
