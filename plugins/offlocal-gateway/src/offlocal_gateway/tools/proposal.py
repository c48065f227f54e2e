"""Propose a tool's capability. Annotations only inform, and doubt means `write`."""

import re

from offlocal.plugin import Capability
from offlocal.sql import Dialect
from offlocal_gateway.tools.description import ToolDescription

_DELETE_WORDS = frozenset(
    ("delete", "drop", "remove", "destroy", "purge", "truncate", "reset", "wipe", "erase", "flush", "rm")
)
_WRITE_WORDS = frozenset(
    (
        *("create", "update", "set", "write", "edit", "add", "insert", "upsert", "put", "post", "patch"),
        *("send", "apply", "execute", "exec", "run", "connect", "provision", "move", "rename", "merge"),
        *("restore", "pause", "start", "stop", "toggle", "trigger", "upload", "save", "deploy", "install"),
        *("aggregate", "evaluate", "prepare", "complete", "confirm", "export", "import", "revoke", "rotate"),
    )
)
_READ_WORDS = frozenset(("get", "list", "read", "search", "find", "describe", "show", "count", "fetch"))
# A tool whose name has only these words does nothing but run its SQL.
_QUERY_WORDS = frozenset(
    (
        *("execute", "exec", "run", "sql", "query", "queries", "explain", "analyze", "statement", "read"),
        *("transaction", "indexes", "postgres", "pg", "mysql", "sqlite", "db", "database"),
    )
)
# The result of such a tool gives access that bypasses the guard.
_CREDENTIAL_WORDS = frozenset(("token", "password", "secret", "secrets", "credentials", "connection", "env"))
_OUTPUT_ARGUMENTS = frozenset(("filename", "output_path", "output_file", "save_path", "save_to"))
_DIALECT_PATTERNS: dict[Dialect, str] = {
    "postgres": r"postgres|supabase|neon|timescale|(?<![a-z])pg(?![a-z])",
    "mysql": r"mysql|mariadb|planetscale",
    "sqlite": r"sqlite|turso|libsql",
}


def split_words(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", text)]


def infer_dialect(text: str) -> Dialect | None:
    """The one SQL dialect that the upstream's name and command point to."""
    dialects = [name for name, pattern in _DIALECT_PATTERNS.items() if re.search(pattern, text.lower())]
    return dialects[0] if len(dialects) == 1 else None


def propose_sql_paths(tool: ToolDescription) -> list[str]:
    """The arguments that hold SQL, as dotted paths."""
    paths = []
    for path, schema in tool.properties.items():
        words = set(split_words(path[-1]))
        context = split_words(f"{tool.name} {tool.description} {schema.get('description', '')}")
        is_query = words <= {"query", "queries", "statement", "statements"} and "sql" in context
        if ("sql" in words or (words and is_query)) and schema.get("type") not in (
            "boolean",
            "integer",
            "object",
        ):
            paths.append(".".join(path))
    return paths


def propose_capability(tool: ToolDescription, *, is_classified: bool) -> Capability:
    """`is_classified` says that the tool's SQL is classified in a known dialect on each call."""
    words = split_words(tool.name)
    if _DELETE_WORDS.intersection(words):
        return "delete"
    if is_classified and _QUERY_WORDS.issuperset(words):
        return "read"
    # In `get_workflow_run`, the first verb decides.
    verb = next((word for word in words if word in _READ_WORDS | _WRITE_WORDS), None)
    has_second_verb = bool({"and", "or"}.intersection(words) and _WRITE_WORDS.intersection(words))
    may_write = (
        verb in _WRITE_WORDS
        or has_second_verb
        or tool.destructive_hint
        or propose_sql_paths(tool)
        or _CREDENTIAL_WORDS.intersection(words)
        or any("_".join(split_words(path[-1])) in _OUTPUT_ARGUMENTS for path in tool.properties)
    )
    if tool.read_only_hint and not may_write:
        return "read"
    return "deploy" if verb == "deploy" else "write"
