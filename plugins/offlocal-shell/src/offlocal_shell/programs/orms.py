"""Prisma and Drizzle Kit. Their config files are code, so the database URL is found by its usual forms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from offlocal.plugin import UNKNOWN_TEXT, Capability, CommandEffect, CommandOptions, CommandTarget
from offlocal_shell.interpreter.wrappers import CONTAINER_VARIABLE
from offlocal_shell.invocation import ProcessInvocation
from offlocal_shell.programs.config_variables import (
    FALLBACK_LITERAL,
    VARIABLE_REFERENCE,
    load_config_variables,
)

_CONFIG_SUFFIXES = ("ts", "js", "mts", "mjs", "cjs", "json")
_URL_SETTING = r"""\b{}["']?\s*[:=]\s*([^\n,}}]+)"""
_PRISMA_CAPABILITIES: dict[str, Capability] = {
    **dict.fromkeys(("migrate status", "migration status", "db pull", "db verify", "db schema"), "read"),
    **dict.fromkeys(("migrate deploy", "migrate resolve", "migrate dev", "db push", "db seed"), "write"),
    **dict.fromkeys(("db init", "db update", "db migrate", "db sign", "db execute"), "write"),
    **dict.fromkeys(("migrate reset", "db drop"), "destructive_sql"),
}
_DRIZZLE_CAPABILITIES: dict[str, Capability] = {
    "migrate": "write",
    "push": "write",
    "pull": "read",
    "introspect": "read",
}


def describe_prisma(invocation: ProcessInvocation) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, "--url --db --schema --config --file -n --name")
    command = " ".join(options.operands[:2])
    if not (capability := _PRISMA_CAPABILITIES.get(command)):
        return
    config_paths = options.get_all("--config") or [f"prisma.config.{suffix}" for suffix in _CONFIG_SUFFIXES]
    schema_path = Path(options.get("--schema") or "prisma/schema.prisma")
    texts = [invocation.read_file(path) or "" for path in (*config_paths, str(schema_path), "schema.prisma")]
    env_paths = [".env", str(schema_path.with_name(".env"))]
    if not (target := _find_target(invocation, options.get("--url", "--db"), "\n".join(texts), env_paths)):
        return
    effect = CommandEffect(f"prisma {command}", capability, target)
    if options.has("--dry-run"):
        yield replace(effect, capability="read")
    elif options.has("--force-reset", "--accept-data-loss", "--delete"):
        yield replace(effect, capability="destructive_sql", because="It discards data without asking.")
    elif command == "db execute":
        yield replace(effect, capability="read", sql=invocation.process.read_input(options.get_all("--file")))
    elif command in ("migrate deploy", "migrate dev"):
        migrations = invocation.list_files(schema_path.parent, "migrations/*/migration.sql")
        reason = "`prisma migrate dev` may reset the database." if command == "migrate dev" else None
        yield replace(effect, migrations=migrations, needs_approval=reason)
    else:
        for path in invocation.list_files(schema_path.parent, "seed.*") if command == "db seed" else ():
            invocation.read_file(path)
        yield effect


def describe_drizzle(invocation: ProcessInvocation) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, "--url --config --schema --dialect --out --host --user")
    command = options.get_operand(0).partition(":")[0]
    if not (capability := _DRIZZLE_CAPABILITIES.get(command)):
        return
    paths = options.get_all("--config") or [f"drizzle.config.{suffix}" for suffix in _CONFIG_SUFFIXES]
    config = "\n".join(invocation.read_file(path) or "" for path in paths)
    if not (target := _find_target(invocation, options.get("--url"), config, [".env"])):
        return
    effect = CommandEffect(f"drizzle-kit {command}", capability, target)
    settings = dict(re.findall(r"""\b(out|schema)["']?\s*:\s*["']([^"']+)""", config))
    if command == "migrate":
        effect = replace(effect, migrations=invocation.list_files(settings.get("out", "drizzle"), "**/*.sql"))
    elif command == "push":
        for path in invocation.list_files(".", settings["schema"]) if "schema" in settings else ():
            invocation.read_file(path)
        if options.has("--force"):
            effect = replace(effect, capability="destructive_sql", because="It discards data without asking.")
    yield effect


def _find_target(
    invocation: ProcessInvocation, url: str | None, config: str, env_paths: Sequence[str]
) -> CommandTarget | None:
    if url is not None:
        return invocation.identify_database(url)
    config = re.sub(r"(?m)^\s*//.*", "", config)
    imports_dotenv = invocation.process.program == "drizzle-kit" or "dotenv/config" in config
    variables = load_config_variables(invocation, config, env_paths, imports_dotenv=imports_dotenv)
    # Migrations use the direct connection if there is one.
    settings = [
        re.search(_URL_SETTING.format(name), config) for name in ("directUrl", "url", "connection", "host")
    ]
    expression = next((match[1] for match in settings if match), "")
    if not (names := VARIABLE_REFERENCE.findall(expression)) and expression.startswith(("'", '"')):
        literal = expression[1:].partition(expression[0])[0]
        is_host = not any(settings[:-1])
        return invocation.identify_database(f"host={literal}" if is_host else literal)
    names = (
        names or [name for name in VARIABLE_REFERENCE.findall(config) if "URL" in name] or ["DATABASE_URL"]
    )
    value = next(filter(None, map(variables.get, names)), None)
    if value is None and (fallback := FALLBACK_LITERAL.search(expression)):
        value = fallback[1]
    if value is None and CONTAINER_VARIABLE in variables:
        return None
    is_host = not any(settings[:-1]) and any(settings)
    return invocation.identify_database(f"host={value or UNKNOWN_TEXT}" if is_host else value or UNKNOWN_TEXT)
