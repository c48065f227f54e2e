"""The supported clients and the locations of their config files."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

lazy import platformdirs

SERVER_NAME = "offlocal"


@dataclass(frozen=True, kw_only=True)
class Client:
    name: str
    title: str
    project_file: str | None
    """Relative to the checkout."""
    user_file: Callable[[], Path]
    section: str = "mcpServers"
    variable_template: str | None
    """The syntax that refers to an environment variable, with VARIABLE as the placeholder."""
    workspace_variable: str | None = None
    """Expands to the checkout. Clients without one start servers in their own working directory."""
    supports_http: bool = True
    next_step: str

    def get_user_directory(self) -> Path:
        """The directory of the user's own settings, rules and hooks."""
        if self.name == "claude-code":  # By default .claude.json is beside this directory, not in it.
            return _get_directory("CLAUDE_CONFIG_DIR", ".claude")
        return self.user_file().parent

    def get_config_path(self, checkout: Path | None) -> Path:
        """Return the checkout's config file, or the user's if either `checkout` or `project_file` is None."""
        path = checkout / self.project_file if checkout and self.project_file else self.user_file()
        jsonc_path = path.with_suffix(".jsonc")
        return jsonc_path if self.name == "opencode" and jsonc_path.exists() else path


def _get_directory(variable: str, *default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home().joinpath(*default))


def _get_application_directory(name: str) -> Path:
    return platformdirs.user_config_path(name, appauthor=False, roaming=True)


CLIENTS = {
    client.name: client
    for client in (
        Client(
            name="claude-code",
            title="Claude Code",
            project_file=".mcp.json",
            user_file=lambda: _get_directory("CLAUDE_CONFIG_DIR") / ".claude.json",
            variable_template="${VARIABLE}",
            next_step="Start Claude Code and accept the server when it asks.",
        ),
        Client(
            name="claude-desktop",
            title="Claude Desktop",
            project_file=None,
            user_file=lambda: _get_application_directory("Claude") / "claude_desktop_config.json",
            variable_template=None,
            supports_http=False,
            next_step="Restart Claude Desktop. It does not see your shell's variables, "
            "so keep tokens with `offlocal login`.",
        ),
        Client(
            name="cursor",
            title="Cursor",
            project_file=".cursor/mcp.json",
            user_file=lambda: Path.home() / ".cursor" / "mcp.json",
            variable_template="${env:VARIABLE}",
            workspace_variable="${workspaceFolder}",
            next_step="Turn the server on in Cursor's MCP settings.",
        ),
        Client(
            name="codex",
            title="Codex",
            project_file=".codex/config.toml",
            user_file=lambda: _get_directory("CODEX_HOME", ".codex") / "config.toml",
            section="mcp_servers",
            variable_template=None,
            next_step="Restart Codex. It reads a checkout's config only once you trust the folder.",
        ),
        Client(
            name="vscode",
            title="VS Code",
            project_file=".vscode/mcp.json",
            user_file=lambda: _get_application_directory("Code") / "User" / "mcp.json",
            section="servers",
            variable_template="${env:VARIABLE}",
            workspace_variable="${workspaceFolder}",
            next_step="Start the server from VS Code's list of MCP servers.",
        ),
        Client(
            name="opencode",
            title="opencode",
            project_file="opencode.json",
            user_file=lambda: _get_directory("XDG_CONFIG_HOME", ".config") / "opencode" / "opencode.json",
            section="mcp",
            variable_template="{env:VARIABLE}",
            next_step="Restart opencode.",
        ),
        Client(
            name="gemini",
            title="Gemini CLI",
            project_file=".gemini/settings.json",
            user_file=lambda: _get_directory("GEMINI_CLI_HOME") / ".gemini" / "settings.json",
            variable_template="${VARIABLE}",
            next_step="Restart Gemini CLI.",
        ),
    )
}
