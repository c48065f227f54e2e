"""Classify the actions of an ALTER statement."""

import re
from collections.abc import Iterator

from offlocal.sql.findings import Finding, report_approval, report_data_loss, report_destructive, report_write
from offlocal.sql.migration.dynamic_sql import can_be_keyword
from offlocal.sql.migration.objects import DatabaseObject, Drop, classify_drop, has_cascade, parse_kind
from offlocal.sql.migration.privileges import classify_grant
from offlocal.sql.migration.settings import is_harmless_assignment
from offlocal.sql.names import parse_name
from offlocal.sql.tokens import Tokens, find_keyword, get_keys, get_token, split_tokens

_KINDS_WITH_ACTIONS = ("table", "foreign table", "view", "materialized view", "index", "type", "domain")
# These patterns match an action's keywords joined by spaces, where a name or a literal is empty.
_COLUMN = r"alter (?:column )?\S* "
_HARMLESS_ACTION = re.compile(
    r"add\b|(?:enable|force) row level security$|(?:validate|alter) constraint\b|enable (?:always )?trigger\b"
    r"|replica identity\b|cluster on\b|attach partition\b|set logged$|(?:re)?set \($"
    rf"|(?:{_COLUMN})?(?:set default\b|drop default$|(?:set|drop) not null$)"
    rf"|{_COLUMN}(?:add generated|set (?:statistics|storage|compression|generated))\b"
)
_APPROVAL_EFFECTS = {
    r"(?:disable|no force) row level security": "disables row-level security on",
    r"rename\b": "renames all or part of",
    rf"{_COLUMN}(?:set data )?type\b": "changes the type of a column of",
    r"disable\b": "disables a trigger or rule of",
}
_HARMLESS_ROUTINE_OPTIONS = re.compile(
    r"(?:(?:immutable|stable|volatile|strict|security invoker|parallel \w+|(?:cost|rows) ) ?)*"
)
_VIEW_SECURITY_OPTIONS = ("security_invoker", "security_barrier")


def classify_alter(tokens: Tokens) -> Iterator[Finding | Drop | DatabaseObject]:
    """Yield the findings, and each constraint that is dropped or added."""
    kind, start = parse_kind(tokens)
    name, end = parse_name(tokens, start)
    target = DatabaseObject(kind, name)
    actions = tokens[end + 1 :] if get_token(tokens, end).key in ("(", "*") else tokens[end:]
    if can_be_keyword(get_token(tokens, 1)):
        yield report_destructive("The object kind of ALTER is computed at run time")
    elif kind == "system":
        yield report_destructive("ALTER SYSTEM changes the server's configuration")
    elif kind in ("role", "user", "group"):
        yield report_approval("ALTER ROLE changes a role")
    elif kind == "default":
        yield classify_grant(tokens[find_keyword(tokens, "grant", "revoke") :])
    elif kind in _KINDS_WITH_ACTIONS:
        for action in split_tokens(actions) or [[]]:
            yield from _classify_action(target, action)
    elif _is_harmless_alter(kind, actions):
        yield report_write(f"ALTER changes {target.describe()} and loses no data")
    else:
        yield report_approval(f"ALTER changes {target.describe() if kind.isidentifier() else 'an object'}")


def _classify_action(target: DatabaseObject, action: Tokens) -> Iterator[Finding | Drop | DatabaseObject]:
    keys = get_keys(action)
    keywords = " ".join(keys)
    if keys[:2] in (("add", "constraint"), ("drop", "constraint")):
        constraint = DatabaseObject("constraint", target.name, parse_name(action, 2)[0].name)
        yield constraint if keys[0] == "add" else classify_drop(constraint, cascades=has_cascade(action))
    elif can_be_keyword(get_token(action, 0)):
        yield report_destructive("The action of ALTER is computed at run time and can be DROP")
    elif _weakens_view_security(action):
        yield report_approval(f"ALTER lets {target.describe()} bypass row-level security")
    elif _HARMLESS_ACTION.match(keywords) or _sets_default_owner(action):
        yield report_write(f"ALTER changes {target.describe()} and loses no data")
    elif keys[:1] in (("drop",), ("truncate",)):
        column, _ = parse_name(action, 2 if keys[1:2] in (("column",), ("attribute",)) else 1)
        yield report_data_loss(
            f"DROP COLUMN removes {column.describe_object('column')} of {target.describe()}"
        )
    else:
        effects = (effect for pattern, effect in _APPROVAL_EFFECTS.items() if re.match(pattern, keywords))
        yield report_approval(f"ALTER {next(effects, 'changes')} {target.describe()}")


def _is_harmless_alter(kind: str, action: Tokens) -> bool:
    keys = get_keys(action)
    match kind:
        case _ if _sets_default_owner(action):
            return True
        case "policy":
            return True
        case "publication":
            return keys[:1] == ("add",)
        case "sequence":
            return keys[:2] == ("owned", "by") and "restart" not in keys
        case "function" | "procedure" | "routine":
            set_index = find_keyword(action, "set")
            return (
                bool(_HARMLESS_ROUTINE_OPTIONS.fullmatch(" ".join(keys[:set_index])))
                and "definer" not in keys
                and all(map(is_harmless_assignment, split_tokens(action[set_index:], "set")))
            )
    return False


def _sets_default_owner(action: Tokens) -> bool:
    """Schema dumps assign every object to `postgres`, the role that runs migrations."""
    return get_keys(action[:2]) == ("owner", "to") and get_token(action, 2).identifier == "postgres"


def _weakens_view_security(action: Tokens) -> bool:
    verb = get_token(action, 0).key
    return verb in ("set", "reset") and any(
        option[0].identifier in _VIEW_SECURITY_OPTIONS
        and (verb == "reset" or get_token(option, 2).value.lower() not in ("", "true", "on", "1", "yes"))
        for option in split_tokens(get_token(action, 1).children)
    )
