"""psql, and PostgreSQL's other client programs."""

import re
from collections.abc import Iterator
from pathlib import Path

from offlocal.plugin import UNKNOWN_TEXT, Capability, CommandEffect, CommandOptions, CommandTarget
from offlocal_shell.invocation import ProcessInvocation
from offlocal_shell.programs.connections import (
    identify_database,
    is_connection_string,
    parse_connection_string,
)

_CONNECTION_OPTIONS = "-h --host -p --port -U --username -d --dbname"
_PSQL_VALUE_OPTIONS = (
    f"{_CONNECTION_OPTIONS} -c --command -f --file -v --set --variable -o --output -P --pset -F -R -L -T"
)
_TOOL_VALUE_OPTIONS = f"{_CONNECTION_OPTIONS} -f --file -F --format -t --table -n --schema -j --jobs -T -N"
_TOOL_CAPABILITIES: dict[str, Capability] = {
    "pg_dump": "read",
    "pg_restore": "write",
    "createdb": "write",
    "dropdb": "destructive_sql",
}
# Quoted text and comments come first, so that a backslash in them is not read as a meta-command.
_META_COMMAND = re.compile(
    r"""[eE]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|(\$\w*\$).*?\1|\\(\w+|[!?.])\+?([^\n]*)""",
    re.DOTALL,
)
_MAX_INCLUDE_DEPTH = 5


def describe_psql(invocation: ProcessInvocation) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, _PSQL_VALUE_OPTIONS)
    if options.has("-V", "-?"):
        return
    paths = options.get_all("-f", "--file")
    scripts = [
        *options.get_all("-c", "--command"),
        *(invocation.process.read_input([path]) for path in paths),
    ]
    if not scripts and invocation.stdin is not None:
        scripts = [invocation.stdin]
    values = dict(item.partition("=")[::2] for item in options.get_all("-v", "--set", "--variable"))
    targets = [_find_target(invocation, options)]
    for url in re.findall(r"\\c(?:onnect)?\s+['\"]?(\w+://[^\s'\"]+)", "\n".join(scripts)):
        targets.append(invocation.identify_database(url))
    for target in filter(None, targets):
        if not scripts:
            # What is typed into an interactive session never reaches the hook.
            yield CommandEffect("psql", "read" if options.has("-l", "--list") else "write", target)
        is_migration = bool(paths) and all("migration" in path for path in paths)
        for script in scripts:
            sql = re.sub(
                r"""(?<![:\w]):(['"]?)([a-zA-Z_]\w*)\1""",
                lambda match: match[1] + values[match[2]] + match[1] if match[2] in values else match[0],
                script,
            )
            sql = expand_meta_commands(invocation, sql)
            yield CommandEffect("psql", "read", target, sql=sql, is_migration=is_migration)


def describe_client_tool(invocation: ProcessInvocation) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, _TOOL_VALUE_OPTIONS)
    capability = _TOOL_CAPABILITIES[invocation.program]
    if invocation.program == "pg_restore":
        if not options.has("-d", "--dbname"):
            return
        capability = "destructive_sql" if options.has("-c", "--clean") else capability
        invocation.read_file(options.get_operand(0))
    if target := _find_target(invocation, options):
        yield CommandEffect(invocation.program, capability, target)


def expand_meta_commands(invocation: ProcessInvocation, script: str, depth: int = 0) -> str:
    """Replace each of psql's backslash commands with SQL that has the same effect."""

    def replace_command(match: re.Match[str]) -> str:
        name, argument = match[2], (match[3] or "").strip().rstrip(";")
        if name is None:
            return match[0]
        if name in ("i", "ir", "include", "include_relative") and depth < _MAX_INCLUDE_DEPTH:
            text = invocation.process.read_input([str(Path(argument.strip("'")))])
            return f";\n{expand_meta_commands(invocation, text, depth + 1)}\n;"
        if name == "copy" and (query := re.match(r"(?is)\((.*)\)\s*to\b", argument)):
            return f";{query[1]};"
        if name == "copy" and (table := re.match(r"(?i)([^\s(]+)\s*(?:\([^)]*\))?\s*from\b", argument)):
            return f";INSERT INTO {table[1]} DEFAULT VALUES;"
        if name in ("gexec", "i", "ir", "include", "include_relative", "password", "lo_unlink", "lo_import"):
            return f";{UNKNOWN_TEXT};"
        return ";" if name in ("g", "gx", "gset", "watch") else ""

    return _META_COMMAND.sub(replace_command, script)


def _find_target(invocation: ProcessInvocation, options: CommandOptions) -> CommandTarget | None:
    variables = invocation.variables
    fields = {
        "host": options.get("-h", "--host") or variables.get("PGHOST", ""),
        "user": options.get("-U", "--username") or variables.get("PGUSER", ""),
    }
    if variables.get("PGSERVICE") and not fields["host"]:
        fields["host"] = UNKNOWN_TEXT
    database = options.get("-d", "--dbname") or options.get_operand(0) or variables.get("PGDATABASE", "")
    # Beside an explicit host, an unknown value is the database's name rather than a URL.
    if is_connection_string(database) and not (database == UNKNOWN_TEXT and options.has("-h", "--host")):
        parsed_fields = parse_connection_string(database)
        fields |= {"host": UNKNOWN_TEXT} | parsed_fields if "service" in parsed_fields else parsed_fields
    return identify_database(invocation, fields)
