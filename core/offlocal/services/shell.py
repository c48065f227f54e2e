"""What the shell hook needs from the core: the providers' programs, and the guard's decision."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from offlocal.auth.principal import Principal
from offlocal.auth.tokens import authenticate_token, build_principal
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.guard.shell_commands import ShellCommand, authorize_shell_command
from offlocal.models.enums import Role
from offlocal.plugin import Peer
from offlocal.policy.commands import list_mapped_targets
from offlocal.projects.config.adoption import adopt_file_rules
from offlocal.registry.command_specs import load_command_specs
from offlocal.settings import Settings
from offlocal.tools import create_application
from offlocal.utils.home import CONFIG_FILE, STORE_FILE, find_data_directory, find_home
from offlocal.utils.hook_registry import USER_SCOPE, load_hook_registry

__all__ = ["ShellCommand", "ShellService", "find_hook_home", "load_command_specs", "open_shell_service"]


def find_hook_home(client: str, directories: Sequence[Path], environ: Mapping[str, str]) -> Path | None:
    """The home that guards the first of `directories` that has one. It never creates a home."""
    if environ.get("OFFLOCAL_HOME") or environ.get("OFFLOCAL_DATABASE_URL"):
        return Settings.load(environ=environ).home
    homes = load_hook_registry().get(client, {})
    for directory in directories:
        for checkout in map(str, (directory, *directory.parents)):
            if checkout in homes:
                return Path(homes[checkout])
        home = find_home(directory)
        if (home / CONFIG_FILE).exists() or (find_data_directory(home) / STORE_FILE).exists():
            return home
    return Path(homes[USER_SCOPE]) if USER_SCOPE in homes else None


class ShellService:
    def __init__(self, context: RequestContext) -> None:
        self._context = context

    def list_mappings(self, provider: str) -> list[Peer[Any]]:
        targets = list_mapped_targets(self._context, self._context.load_catalog(), provider)
        return [Peer(target.environment, target.resource) for target in targets]

    def authorize_command(self, command: ShellCommand) -> str | None:
        """Decide and record the command. Returns what to tell the agent, or None if it may run."""
        result = authorize_shell_command(self._context, command)
        if result.status == "ok":
            return None
        registry = self._context.app.registry
        installed_actions = {
            action.name for plugin in registry.plugins.values() for action in plugin.spec.actions
        }
        actions = sorted(
            installed_actions.intersection(effect.action for effect in command.effects if effect.action)
        )
        alternative = (
            f"offlocal does the same job with {', '.join(actions)}, under the same policy."
            if actions
            else "offlocal's find_actions lists the actions that may do the same job."
        )
        status = "is blocked" if result.status == "blocked" else "needs approval"
        sentences = [f"offlocal stopped this command: it {status}.", result.message, result.next_step]
        return " ".join(filter(None, [*sentences, None if command.denial_reason else alternative]))


@contextmanager
def open_shell_service(home: Path, client: str, environ: Mapping[str, str]) -> Iterator[ShellService]:
    # OFFLOCAL_PLUGINS selects the server's tools. The shell can run any provider's program.
    app = create_application(replace(Settings.load(home, environ), plugins=None))
    try:
        principal = Principal(client)
        if secret := environ.get("OFFLOCAL_TOKEN", "").strip():
            if not (token := authenticate_token(app.database, secret)):
                raise OfflocalError("OFFLOCAL_TOKEN is wrong or revoked.", "Ask an admin for a new token.")
            principal = replace(build_principal(token, client), role=Role.AGENT)
        context = RequestContext(app, principal)
        adopt_file_rules(context)
        yield ShellService(context)
    finally:
        app.close_database()
