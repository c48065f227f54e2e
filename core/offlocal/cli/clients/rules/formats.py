"""The deny rules in each client's syntax.

They go in the user's own config, where they apply in every subdirectory and worktree.
"""

import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path, PurePath

lazy import tomlkit

from offlocal.cli.clients.definitions import Client
from offlocal.cli.clients.rules.files import DedicatedRuleFile, RuleFile, SettingsRuleFile
from offlocal.cli.clients.rules.targets import (
    DENIED_COMMANDS,
    DENY_MESSAGE,
    STATE_DIRECTORIES,
    RuleTargets,
    collect_rule_targets,
)
from offlocal.settings import Settings

_HEADER = "Written by `offlocal install`. `offlocal uninstall CLIENT --user` deletes this file."
# The regular expressions are valid in both RE2 and JavaScript, and match raw or JSON-encoded text.
# Gemini CLI discards a rule with a quantified group, so a character class matches `.exe` and quotes.
_COMMAND_REGEX = (
    r"""offlocal[.exEX\\"']* +(?:"""
    + "|".join(command.replace(" ", " +") for command in DENIED_COMMANDS)
    + r")\b"
)
_SEPARATOR_REGEX = r"[/\\]+"
_REGEX_METACHARACTER = re.compile(r"[\\^$.*+?()[\]{}|]")
_GLOB_METACHARACTER = re.compile(r"[*?[\]]")


def list_rule_files(client: Client, checkout: Path | None, settings: Settings) -> list[RuleFile]:
    """Return the user's rule file, then the checkout's if there is one. Claude Desktop has neither."""
    if client.name not in _USER_RULE_BUILDERS:
        return []
    rule_files = [
        _USER_RULE_BUILDERS[client.name](client.get_user_directory(), collect_rule_targets(settings))
    ]
    if client.name == "claude-code" and checkout:
        # For teammates who get the server from .mcp.json and never run `offlocal install`.
        project_file = _build_claude_settings(checkout / ".claude", RuleTargets())
        if project_file.path.resolve() != rule_files[0].path.resolve():
            rule_files.append(project_file)
    return rule_files


def _build_claude_settings(directory: Path, targets: RuleTargets) -> RuleFile:
    commands = [
        # `init*` also matches without arguments. `map*` would match `mappings`.
        f"*offlocal{suffix} {command}{' *' if command == 'map' else '*'}"
        for suffix in targets.program_suffixes
        for command in DENIED_COMMANDS
    ]
    # `//` is the filesystem root. A relative pattern would match only below the working directory.
    paths = [f"//**/{name}/**" for name in STATE_DIRECTORIES]
    paths += [f"/{_format_claude_path(path)}/**" for path in targets.directories]
    deny = [f"{tool}({command})" for tool in ("Bash", "PowerShell") for command in commands]
    deny += [f"{tool}({path})" for tool in ("Read", "Edit") for path in paths]
    return SettingsRuleFile(directory / "settings.json", {"permissions": {"deny": deny}})


def _format_claude_path(path: PurePath) -> str:
    """Claude Code matches C:\\Users as /c/Users, with gitignore's syntax."""
    posix_path = re.sub(r"^([A-Za-z]):", lambda match: f"/{match[1].lower()}", path.as_posix())
    return _GLOB_METACHARACTER.sub(r"\\\g<0>", posix_path)


def _build_codex_rules(directory: Path, targets: RuleTargets) -> RuleFile:
    """Codex matches only the leading words of a command, and has no rules for files."""
    prefixes: list[list[str | list[str]]] = [
        [["offlocal", "offlocal.exe"]],
        [["python", "python3"], "-m", "offlocal"],
        ["uv", "run", "offlocal"],
        ["uvx", "offlocal"],
        [*targets.executable],
    ]
    subcommands: dict[tuple[str, ...], list[str]] = {}
    for command in DENIED_COMMANDS:
        *group, name = command.split()
        subcommands.setdefault(tuple(group), []).append(name)
    blocks = [
        "".join(
            f"prefix_rule(pattern = {json.dumps([*prefix, *group, names], ensure_ascii=False)}, "
            f'decision = "forbidden", justification = "{DENY_MESSAGE}")\n'
            for group, names in subcommands.items()
        )
        for prefix in prefixes
    ]
    return DedicatedRuleFile(directory / "rules" / "offlocal.rules", [f"# {_HEADER}\n", *blocks])


def _build_gemini_rules(directory: Path, targets: RuleTargets) -> RuleFile:
    """`argsPattern` is matched against the JSON of the arguments, with a NUL before each key."""
    patterns = [("run_shell_command", rf'\x00"command":"[^\x00]*{_COMMAND_REGEX}')]
    patterns += [("*", rf'\x00"(?:file|dir)_path":[^\x00]*{regex}') for regex in _list_path_regexes(targets)]
    decision = {"decision": "deny", "priority": 999, "denyMessage": DENY_MESSAGE}
    blocks = [
        tomlkit.dumps({"rule": [{"toolName": tool, "argsPattern": pattern, **decision}]})
        for tool, pattern in patterns
    ]
    return DedicatedRuleFile(directory / "policies" / "offlocal.toml", [f"# {_HEADER}\n", *blocks])


def _build_opencode_rules(directory: Path, targets: RuleTargets) -> RuleFile:
    """Use a plugin, which can only deny.

    A map under `permission` would replace a string such as "ask" from another config file, and so allow
    everything that the map does not name.
    """
    checks = [(_COMMAND_REGEX, "args.command")]
    # A patch names its files in header lines.
    paths = r"[args.filePath, args.path, args.patchText?.match(/^\*\*\* .*/gm)]"
    checks += [(regex, paths) for regex in _list_path_regexes(targets)]
    blocks = []
    for regex, arguments in checks:
        # opencode runs every export. The name is unique to the block, so that blocks can accumulate.
        name = f"deny_{hashlib.sha256((regex + arguments).encode()).hexdigest()[:8]}"
        blocks.append(
            f"export const {name} = async () => ({{\n"
            '  "tool.execute.before": async (_, { args = {} }) => {\n'
            f"    const pattern = new RegExp({json.dumps(regex)})\n"
            f'    if (pattern.test(JSON.stringify({arguments}))) throw new Error("{DENY_MESSAGE}")\n'
            "  },\n"
            "})\n"
        )
    return DedicatedRuleFile(directory / "plugins" / "offlocal-rules.js", [f"// {_HEADER}\n", *blocks])


def _build_cursor_rules(directory: Path, targets: RuleTargets) -> RuleFile:
    """Only Cursor's command-line agent has deny rules. The editor has an allowlist."""
    paths = _list_path_globs(targets)
    deny = [
        f"Shell(*offlocal:{command}{' *' if command == 'map' else '*'})" for command in DENIED_COMMANDS
    ] + [f"{tool}({path})" for tool in ("Read", "Write") for path in paths]
    required_settings = {"version": 1, "editor": {"vimMode": False}, "permissions": {"allow": [], "deny": []}}
    return SettingsRuleFile(directory / "cli-config.json", {"permissions": {"deny": deny}}, required_settings)


def _build_vscode_rules(directory: Path, targets: RuleTargets) -> RuleFile:
    """VS Code cannot deny a call, but `false` makes it ask the person even if another rule approves."""
    rules = {
        "chat.tools.terminal.autoApprove": {f"/{_COMMAND_REGEX}/": False},
        "chat.tools.edits.autoApprove": dict.fromkeys(_list_path_globs(targets), False),
    }
    return SettingsRuleFile(directory / "settings.json", rules)


def _list_path_globs(targets: RuleTargets) -> list[str]:
    globs = [f"**/{name}/**" for name in STATE_DIRECTORIES]
    return globs + [f"{directory.as_posix()}/**" for directory in targets.directories]


def _list_path_regexes(targets: RuleTargets) -> list[str]:
    """Each matches a JSON string that contains the directory as whole path segments."""
    paths = [*STATE_DIRECTORIES, *(directory.as_posix().lstrip("/") for directory in targets.directories)]
    escaped_paths = [_REGEX_METACHARACTER.sub(r"\\\g<0>", path) for path in paths]
    return [rf'[" /\\]{path.replace("/", _SEPARATOR_REGEX)}["/\\]' for path in escaped_paths]


_USER_RULE_BUILDERS: dict[str, Callable[[Path, RuleTargets], RuleFile]] = {
    "claude-code": _build_claude_settings,
    "codex": _build_codex_rules,
    "gemini": _build_gemini_rules,
    "opencode": _build_opencode_rules,
    "cursor": _build_cursor_rules,
    "vscode": _build_vscode_rules,
}
