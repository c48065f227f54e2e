"""Classify GRANT and REVOKE."""

from offlocal.sql.findings import Finding, report_approval, report_write
from offlocal.sql.tokens import Tokens, build_word_set, find_keyword, get_keys, get_token

_SERVER_OBJECT_KINDS = build_word_set("database foreign language large parameter tablespace")
_SYSTEM_SCHEMAS = build_word_set("auth cron pg_catalog pgsodium vault")
_CLIENT_ROLES = build_word_set("anon authenticated public")


def classify_grant(tokens: Tokens) -> Finding:
    verb = get_token(tokens, 0).key.upper()
    on_index = find_keyword(tokens, "on")
    if on_index == len(tokens):
        return report_approval("GRANT or REVOKE changes the members of a role")
    grantee_index = find_keyword(tokens, "to", "from")
    objects, grantees = tokens[on_index + 1 : grantee_index], tokens[grantee_index + 1 :]
    if verb == "GRANT":
        if "grant" in get_keys(grantees):
            return report_approval("GRANT WITH GRANT OPTION lets a role grant privileges to others")
        if len(objects) > 1 and objects[0].key in _SERVER_OBJECT_KINDS:
            return report_approval("GRANT gives a privilege on the database server")
        if _names_system_object(objects) and any(token.identifier in _CLIENT_ROLES for token in grantees):
            return report_approval("GRANT gives the app's clients access to a system schema")
    return report_write(f"{verb} changes the privileges on an object")


def _names_system_object(objects: Tokens) -> bool:
    return any(token.identifier in _SYSTEM_SCHEMAS or token.identifier.startswith("pg_") for token in objects)
