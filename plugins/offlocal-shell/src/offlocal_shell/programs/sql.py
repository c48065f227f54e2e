"""Classify the SQL of an effect, by the rules that the same SQL has over MCP."""

import re
from dataclasses import replace

from offlocal.plugin import UNKNOWN_TEXT, Capability, CommandEffect
from offlocal.sql import Classification, classify, find_secret_literals
from offlocal_shell.interpreter.files import VirtualFiles

MAX_SQL_LENGTH = 1_000_000
_CAPABILITIES: dict[str, Capability] = {"read": "read", "write": "write", "destructive": "destructive_sql"}
_UNKNOWN_STATEMENT = re.compile(rf"(?:^|(?<=;))\s*{UNKNOWN_TEXT}[^;]*")
_COMMENTS_AND_SEPARATORS = re.compile(r"--[^\n]*|/\*.*?\*/|[\s;]", re.DOTALL)
_UNREADABLE_REASON = "Some of its SQL is known only once it runs."


def classify_effect(effect: CommandEffect, files: VirtualFiles) -> CommandEffect:
    is_migration = effect.is_migration or effect.sql is None
    default_action = effect.target.migration_action if is_migration else effect.target.query_action
    effect = replace(effect, action=effect.action or default_action)
    if effect.sql and len(effect.sql) > MAX_SQL_LENGTH:
        reason = f"Its SQL has more than {MAX_SQL_LENGTH:,} characters, and was not classified."
        return _add_reason(replace(effect, capability="write", sql=None), reason)
    if effect.sql is not None:
        effect = _apply_sql(effect, effect.sql, is_migration=effect.is_migration)
    for path in effect.migrations:
        sql = files.read(path) or ""
        if len(sql) > MAX_SQL_LENGTH or (sql == UNKNOWN_TEXT and path not in files.written):
            effect = _add_reason(effect, f"{path.name} is too large to classify.")
        elif path in files.written:
            effect = _apply_sql(effect, sql, is_migration=True)
        elif classification := _classify_known_sql(sql, is_migration=True):
            # Only the database knows whether the file is applied already, so it is a person's decision.
            if classification.label == "destructive":
                effect = _add_reason(
                    effect, f"Unless {path.name} is applied already: {classification.reason}."
                )
            elif classification.approval_reason and path == effect.migrations[-1]:
                effect = _add_reason(effect, f"In {path.name}: {classification.approval_reason}.")
    return effect


def _classify_known_sql(sql: str, *, is_migration: bool) -> Classification | None:
    sql = _UNKNOWN_STATEMENT.sub("", sql).replace(UNKNOWN_TEXT, "unknown_value")
    return classify(sql, migration=is_migration) if _COMMENTS_AND_SEPARATORS.sub("", sql) else None


def _apply_sql(effect: CommandEffect, sql: str, *, is_migration: bool) -> CommandEffect:
    capabilities = [effect.capability]
    if _UNKNOWN_STATEMENT.search(sql):
        capabilities.append("write")
        effect = _add_reason(effect, _UNREADABLE_REASON)
    if classification := _classify_known_sql(sql, is_migration=is_migration):
        capabilities.append(_CAPABILITIES[classification.label])
        effect = replace(effect, secrets=[*effect.secrets, *find_secret_literals(sql)])
        if classification.label == "destructive":
            effect = replace(effect, because=f"{classification.reason}.")
        if classification.approval_reason:
            effect = _add_reason(effect, f"{classification.approval_reason}.")
        if classification.names_vault:
            effect = _add_reason(effect, "The SQL names the vault, which holds the project's secrets.")
    return replace(effect, capability=max(capabilities, key=list(_CAPABILITIES.values()).index))


def _add_reason(effect: CommandEffect, reason: str) -> CommandEffect:
    return replace(effect, needs_approval=f"{effect.needs_approval or ''} {reason}".strip())
