"""Convert a server's entry in a client's config to launch settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from offlocal.plugin import OfflocalError
from offlocal_gateway.launch import Launch, holds_secret, list_named_arguments

_CLIENT_REFERENCE = re.compile(r"\$\{(?:env:|input:)?([\w-]+)\}|\{env:(\w+)\}|\$([A-Z_][A-Z0-9_]*)\b")
# Dropping one of these would change what the server does, or give agents a tool that was withheld.
_UNSUPPORTED_KEYS = (
    *("cwd", "envFile", "headersHelper"),
    *("includeTools", "excludeTools", "enabled_tools", "disabled_tools"),
)


@dataclass
class EntryConverter:
    name: str
    checkout: Path
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    """The values that were written into the entry, by the variable that replaces each."""

    def convert(self, entry: Mapping[str, Any]) -> Launch:
        if entry.get("type") == "sse":
            raise OfflocalError("It uses the older SSE transport.", "Add its streamable HTTP URL instead.")
        if keys := [key for key in _UNSUPPORTED_KEYS if entry.get(key)]:
            raise OfflocalError(f"Its setting {keys[0]} has no equivalent.", "Use `offlocal upstream add`.")
        try:
            if url := entry.get("httpUrl") or entry.get("url"):
                return Launch(url=self._convert_url(url), headers=self._convert_headers(entry)).check()
            return self._convert_command(entry).check()
        except TypeError, ValueError, AttributeError:
            raise OfflocalError("Its entry has a value of the wrong type.", "Correct the entry.") from None

    def _convert_command(self, entry: Mapping[str, Any]) -> Launch:
        command = entry.get("command") or ""
        words: list[Any] = command if isinstance(command, list) else [command]
        program, args = words[0], words[1:] + list(entry.get("args", []))
        env = {name: f"${{{name}}}" for name in entry.get("env_vars", [])} | {
            name: self._convert_value(name, str(value), name)
            for name, value in (entry.get("env") or entry.get("environment") or {}).items()
        }
        args = [
            prefix + self._convert_value(option, value, f"{self.name}_{option or f'argument_{index}'}")
            for index, (option, prefix, value) in enumerate(list_named_arguments(list(map(str, args))), 1)
        ]
        return Launch(command=self._convert_references(program), args=args, env=env)

    def _convert_url(self, url: str) -> str:
        match = re.fullmatch(r"(\w+://[^/?]+/?)(.*)", url)
        return match[1] + self._convert_value("url", match[2], f"{self.name}_url_path") if match else url

    def _convert_headers(self, entry: Mapping[str, Any]) -> dict[str, str]:
        headers = {name: f"${{{variable}}}" for name, variable in entry.get("env_http_headers", {}).items()}
        if variable := entry.get("bearer_token_env_var"):
            headers["Authorization"] = f"Bearer ${{{variable}}}"
        for name, value in (entry.get("headers") or entry.get("http_headers") or {}).items():
            scheme = "Bearer " if value.startswith("Bearer ") else ""
            variable = f"{self.name}_{'token' if scheme else name}"
            headers[name] = scheme + self._convert_value(name, value.removeprefix(scheme), variable)
        return headers

    def _convert_value(self, name: str, value: str, variable: str) -> str:
        if not holds_secret(name, converted := self._convert_references(value)):
            return converted
        if converted != value or "${" in value:
            raise OfflocalError(
                f"The value of {name} mixes a secret and a variable.", "Use one variable for it."
            )
        # The keyring is shared, so the name must not collide with another server's or a provider's.
        variable = _to_variable_name(
            variable if variable.startswith(f"{self.name}_") else f"{self.name}_{variable}"
        )
        self.secrets[variable] = value
        return f"${{{variable}}}"

    def _convert_references(self, text: str) -> str:
        def convert_reference(match: re.Match[str]) -> str:
            name = match[1] or match[2] or match[3]
            if name in ("workspaceFolder", "userHome"):
                return str(self.checkout if name == "workspaceFolder" else Path.home())
            return f"${{{_to_variable_name(name) if '-' in name else name}}}"

        return _CLIENT_REFERENCE.sub(convert_reference, text)


def build_upstream_name(server_name: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", server_name.lower()).strip("_")
    return (name if name[:1].isalpha() else f"mcp_{name}")[:36]


def _to_variable_name(text: str) -> str:
    return re.sub(r"[^A-Z0-9]+", "_", text.upper()).strip("_")
