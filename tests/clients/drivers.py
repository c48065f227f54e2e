"""How to start each real client headless against the scripted model API, and how it names its tools.

Each client may use its tools without asking, so that only offlocal and its rules can stop a call.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from offlocal.cli.clients.config_file import ConfigFile
from offlocal.cli.clients.file_changes import apply_changes
from tests.clients.model_api import AnthropicMessages, GeminiContent, OpenAIChat, OpenAIResponses, ToolCall

API_KEY = "not-a-real-key"


@dataclass(frozen=True)
class McpCall:
    tool: str
    arguments: dict = field(default_factory=dict)
    server: str = "offlocal"


@dataclass(frozen=True)
class ShellCommand:
    command: str


@dataclass(frozen=True)
class FileRead:
    path: Path


@dataclass(frozen=True)
class FileWrite:
    path: Path


def merge_config(path, settings):
    config = ConfigFile(path)
    config.add_missing((), settings)
    apply_changes(filter(None, [config.get_change()]))


class ClaudeCode:
    program = "claude"
    arguments = ("-p", "go", "--allowedTools", "mcp__offlocal", "Bash", "Read", "Write", "Edit")
    wire_format = AnthropicMessages()

    def configure(self, user_home, trusted_directories, api_url):
        projects = {str(directory): {"hasTrustDialogAccepted": True} for directory in trusted_directories}
        merge_config(user_home / ".claude.json", {"hasCompletedOnboarding": True, "projects": projects})
        merge_config(user_home / ".claude/settings.json", {"enabledMcpjsonServers": ["offlocal"]})
        return (), {
            "ANTHROPIC_BASE_URL": api_url,
            "ANTHROPIC_API_KEY": API_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def translate_step(self, step):
        match step:
            case McpCall(tool, arguments, server):
                return ToolCall(f"mcp__{server}__{tool}", arguments)
            case ShellCommand(command):
                return ToolCall("Bash", {"command": command})
            case FileRead(path):
                return ToolCall("Read", {"file_path": str(path)})
            case FileWrite(path):
                return ToolCall("Write", {"file_path": str(path), "content": "text"})


class Codex:
    program = "codex"
    arguments = ("exec", "--dangerously-bypass-approvals-and-sandbox", "go")
    wire_format = OpenAIResponses()

    def configure(self, user_home, trusted_directories, api_url):
        settings = {
            "model_provider": "mock",
            "model_providers": {"mock": {"name": "mock", "env_key": "MOCK_KEY", "wire_api": "responses"}},
            "projects": {str(directory): {"trust_level": "trusted"} for directory in trusted_directories},
        }
        merge_config(user_home / ".codex/config.toml", settings)
        return ("-c", f'model_providers.mock.base_url="{api_url}/v1"'), {"MOCK_KEY": API_KEY}

    def translate_step(self, step):
        """Codex's model calls tools from JavaScript. Codex has no tool that reads a file."""
        match step:
            case McpCall(tool, arguments, server):
                expression = f"(await tools.mcp__{server}__{tool}({json.dumps(arguments)})).content[0].text"
            case ShellCommand(command):
                expression = f"(await tools.exec_command({json.dumps({'cmd': command, 'tty': True})})).output"
        return ToolCall("exec", f"text({expression})")


class GeminiCli:
    program = "gemini"
    arguments = ("--model", "gemini-2.5-pro", "--yolo", "--prompt", "go")
    wire_format = GeminiContent()

    def configure(self, user_home, trusted_directories, api_url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        merge_config(user_home / ".gemini/settings.json", settings)
        trust = dict.fromkeys(map(str, trusted_directories), "TRUST_FOLDER")
        merge_config(user_home / ".gemini/trustedFolders.json", trust)
        return (), {"GOOGLE_GEMINI_BASE_URL": api_url, "GEMINI_API_KEY": API_KEY}

    def translate_step(self, step):
        match step:
            case McpCall(tool, arguments, server):
                # Gemini CLI adds this parameter to every tool's schema, so its model sends it.
                return ToolCall(f"mcp_{server}_{tool}", {**arguments, "wait_for_previous": True})
            case ShellCommand(command):
                return ToolCall("run_shell_command", {"command": command})
            case FileRead(path):
                return ToolCall("read_file", {"file_path": str(path)})
            case FileWrite(path):
                return ToolCall("write_file", {"file_path": str(path), "content": "text"})


class Opencode:
    program = "opencode"
    arguments = ("run", "--auto", "go")
    wire_format = OpenAIChat()

    def configure(self, user_home, trusted_directories, api_url):
        options = {"baseURL": "{env:MOCK_URL}/v1", "apiKey": API_KEY}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"mock": {}}}
        settings = {"model": "mock/mock", "provider": {"mock": provider}}
        merge_config(user_home / ".config/opencode/opencode.json", settings)
        return (), {
            "MOCK_URL": api_url,
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "npm_config_offline": "true",
        }

    def translate_step(self, step):
        match step:
            case McpCall(tool, arguments, server):
                return ToolCall(f"{server}_{tool}", arguments)
            case ShellCommand(command):
                return ToolCall("bash", {"command": command, "description": "run"})
            case FileRead(path):
                return ToolCall("read", {"filePath": str(path)})
            case FileWrite(path):
                return ToolCall("write", {"filePath": str(path), "content": "text"})


DRIVERS = {"claude-code": ClaudeCode(), "codex": Codex(), "gemini": GeminiCli(), "opencode": Opencode()}
"""By the name that `offlocal install` takes."""
