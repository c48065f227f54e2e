"""Walk the statements of a migration, including those in DO blocks, function bodies and cron jobs."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import ClassVar, override

from offlocal.sql import creation
from offlocal.sql.classifier import Findings, StatementClassifier
from offlocal.sql.findings import (
    Finding,
    defer_finding,
    locate_finding,
    report_approval,
    report_data_loss,
    report_destructive,
    report_write,
)
from offlocal.sql.functions import load_function_lists
from offlocal.sql.migration import settings
from offlocal.sql.migration.alterations import classify_alter
from offlocal.sql.migration.dynamic_sql import (
    PLACEHOLDER_PREFIX,
    build_template,
    can_be_keyword,
    restore_literals,
)
from offlocal.sql.migration.objects import DatabaseObject, Drop, parse_drops, parse_object
from offlocal.sql.migration.privileges import classify_grant
from offlocal.sql.names import QualifiedName, parse_name
from offlocal.sql.tokens import SqlParseError, Tokens, find_keyword, get_keys, get_token, split_tokens

# An app's own table can also start with `pg_`.
_CATALOG_TABLE = re.compile(
    r"pg_(?:aggregate|am\w*|attr\w+|auth\w+|cast|class|collation|constraint|conversion|database"
    r"|db_role_setting|default_acl|(?:sh)?(?:depend|description|seclabel)|enum|event_trigger|extension"
    r"|foreign_\w+|index|inherits|init_privs|language|largeobject\w*|namespace|op\w+|parameter_acl"
    r"|partitioned_table|policy|proc|publication\w*|range|replication_origin|rewrite|sequence|settings"
    r"|statistic\w*|subscription(?:_rel)?|tablespace|transform|trigger|ts_\w+|type|user_mapping)"
)


@dataclass
class MigrationClassifier(StatementClassifier):
    # For example, a DO block that executes a CREATE FUNCTION whose body schedules a job.
    MAX_STRING_NESTING: ClassVar[int] = 5

    created_functions: list[tuple[QualifiedName, list[Finding]]] = field(default_factory=list)
    # Objects that were dropped and not yet created again.
    pending_drops: dict[DatabaseObject, Finding] = field(default_factory=dict)
    # The calls that the migration's own triggers make, by table name and event.
    trigger_calls: dict[tuple[str, str], set[Finding]] = field(default_factory=lambda: defaultdict(set))
    event_trigger_calls: set[Finding] = field(default_factory=set)
    default_schema: str = "public"
    in_transaction: bool = False
    execute_count: int = 0

    @override
    def classify_script(self, statements: list[Tokens]) -> Findings:
        yield from self._run_in_scope(super().classify_script(statements))
        if self.in_transaction:
            yield report_approval("BEGIN has no COMMIT, so the migration may be recorded but not applied")

    def classify_existing_body(self, body: str) -> list[Finding]:
        findings = self._collect_body_findings(self._classify_body(body))
        # Whatever the body creates, it can also call.
        return findings + [finding for _, created in self.created_functions for finding in created]

    def _run_in_scope(self, findings: Findings) -> Findings:
        """Let only a CREATE among `findings` cancel a DROP among them, because they run together."""
        outer_drops, outer_schema = self.pending_drops, self.default_schema
        self.pending_drops = {}
        try:
            yield from findings
            yield from self.pending_drops.values()
        finally:
            self.pending_drops, self.default_schema = outer_drops, outer_schema

    def _collect_body_findings(self, findings: Findings) -> list[Finding]:
        collected_findings: list[Finding] = []
        try:
            collected_findings.extend(self._run_in_scope(findings))
        except SqlParseError as error:
            collected_findings.append(report_destructive(f"The SQL {error}"))
        return collected_findings

    @override
    def _classify_by_verb(self, tokens: Tokens) -> Findings:
        verb = get_token(tokens, 0).key
        # Almost any later statement, even SELECT INTO, can fire an event trigger.
        if verb not in ("commit", "end"):
            yield from self.event_trigger_calls
        match verb:
            case "create":
                yield from self._classify_creation(tokens)
            case "alter":
                yield from self._classify_alter(tokens)
            case "drop":
                yield from chain.from_iterable(map(self._record_drop, parse_drops(tokens)))
            case "grant" | "revoke":
                yield classify_grant(tokens)
            case "do":
                yield report_write("DO runs a block of statements")
                yield from self._classify_routine(tokens)
            case "execute":
                self.execute_count += 1
                yield from self._classify_dynamic_sql(
                    "EXECUTE", tokens[1 : find_keyword(tokens, "into", "using")]
                )
                yield from self._scan_expressions(tokens, 1)
            case "comment":
                yield report_write("COMMENT describes an object")
            case "insert" | "update" | "merge":
                yield from self._classify_target_table(verb, tokens)
                yield from super()._classify_by_verb(tokens)
            case _:
                yield from super()._classify_by_verb(tokens)

    @override
    def _classify_command(self, verb: str, tokens: Tokens) -> Finding:
        keys = get_keys(tokens)
        match verb:
            case "begin" | "start" | "commit" | "end" if "prepared" not in keys:
                self.in_transaction = verb in ("begin", "start")
                return report_write("The migration controls its own transactions")
            case "rollback" | "abort" if "prepared" not in keys:
                return report_approval("ROLLBACK undoes statements that the history will record as applied")
            case "savepoint" | "release" | "reset" | "call":
                return report_write(f"{verb.upper()} is part of the migration")
            case "set":
                parameter, value = settings.parse_assignment(tokens[1:])
                if parameter == "search_path":
                    self.default_schema = value
                return settings.classify_setting(parameter, value)
            case "reassign" | "security":
                return report_approval("The statement changes the owner or the security label of an object")
            case "delete" | "truncate" if tokens:
                table, _ = parse_name(tokens, 2 if keys[1:2] in (("from",), ("table",)) else 1)
                return report_data_loss(f"{verb.upper()} removes rows from {table.describe_object('table')}")
        return super()._classify_command(verb, tokens)

    @override
    def _classify_body_statement(self, tokens: Tokens) -> Findings:
        return self._classify_statement(tokens)

    @override
    def _classify_merge(self, tokens: Tokens) -> Finding:
        if any(token.key == "then" and can_be_keyword(action) for token, action in pairwise(tokens)):
            return report_destructive("The action of MERGE is computed at run time and can be DELETE")
        return super()._classify_merge(tokens)

    @override
    def _is_selective(self, condition: Tokens, target: Tokens) -> bool:
        try:
            return super()._is_selective(restore_literals(condition), target)
        except SqlParseError:
            return False

    @override
    def _report_unfiltered_update(self, reason: str) -> Finding:
        return report_approval(reason)._replace(is_data_loss=True)

    def _classify_target_table(self, verb: str, tokens: Tokens) -> Findings:
        table, _ = parse_name(tokens, 1 if verb == "update" else 2)
        if (table.schema or self.default_schema, table.name) == ("cron", "job"):
            yield report_destructive("Writing to cron.job can schedule SQL that is not inspected")
        elif table.schema == "pg_catalog" or (not table.schema and _CATALOG_TABLE.fullmatch(table.name)):
            yield report_destructive(f"{verb.upper()} changes a system catalog")
        can_do_both = verb == "merge" or "update" in get_keys(tokens[1:])
        for event in ("insert", "update") if can_do_both else (verb,):
            yield from self.trigger_calls[table.name, event]

    def _classify_creation(self, tokens: Tokens) -> Findings:
        kind_index = creation.find_kind_index(tokens)
        kind = get_token(tokens, kind_index).key
        target = parse_object(kind, tokens[kind_index + 1 :])
        if creation.replaces_data(tokens):
            yield report_data_loss(f"CREATE OR REPLACE removes the data of {target.describe()}")
        elif not creation.is_additive_create(tokens):
            yield from self._classify_unusual_creation(kind, tokens)
            return
        yield report_write(f"CREATE {kind.upper()} adds an object")
        self._record_creation(target)
        if kind in ("function", "procedure"):
            yield from self._classify_function(target.name, tokens)
        elif kind == "trigger":
            yield from self._classify_trigger(target.name, tokens)
        elif kind == "index":  # Skip `ON table (`, which resembles a call.
            yield from self._scan_expressions(tokens, find_keyword(tokens, "("))
        elif kind == "table" and "execute" in get_keys(tokens[find_keyword(tokens, "as") :][:2]):
            yield report_destructive("EXECUTE runs a prepared statement, which cannot be inspected")
        else:
            yield from self._scan_expressions(tokens, 1)

    def _classify_unusual_creation(self, kind: str, tokens: Tokens) -> Findings:
        if kind in ("role", "user", "group"):
            yield report_approval("CREATE ROLE adds a role")
        else:
            yield report_approval("This kind of CREATE can change privileges or what other statements do")
        if kind == "event":
            calls = list(self._scan_expressions(tokens, 1))
            self.event_trigger_calls.update(calls)
            yield from map(defer_finding, calls)
            return
        if kind == "rule":
            action = tokens[find_keyword(tokens, "do") + 1 :]
            action = action[1:] if get_token(action, 0).key in ("also", "instead") else action
            if get_keys(action) == ("(",):
                for statement in split_tokens(action[0].children, ";"):
                    yield from self._classify_statement(statement)
                tokens = tokens[:-1]
            elif get_keys(action) != ("nothing",):
                yield from self._classify_statement(action)
        yield from self._scan_expressions(tokens, 1)

    def _classify_function(self, function: QualifiedName, tokens: Tokens) -> Findings:
        previous_execute_count = self.execute_count
        findings = self._collect_body_findings(self._classify_routine(tokens))
        findings += self._scan_expressions(tokens, 1)  # Parameter defaults, and a RETURN body.
        for assignment in split_tokens(tokens, "set")[1:]:
            findings.append(settings.classify_setting(*settings.parse_assignment(assignment)))
        if self.execute_count > previous_execute_count:
            findings.append(report_approval("EXECUTE runs dynamic SQL"))
        findings = [locate_finding(finding, function) for finding in dict.fromkeys(findings)]
        self.created_functions.append((function, findings))
        yield from map(defer_finding, findings)

    def _classify_trigger(self, table: QualifiedName, tokens: Tokens) -> Findings:
        if self.dialect != "postgres":
            yield report_destructive("The trigger's body cannot be inspected")
        calls = list(self._scan_expressions(tokens, 1))
        for event in get_keys(tokens[: find_keyword(tokens, "on")]):
            if event in ("insert", "update"):
                self.trigger_calls[table.name, event].update(calls)
        yield from map(defer_finding, calls)

    def _classify_alter(self, tokens: Tokens) -> Findings:
        for effect in classify_alter(tokens):
            match effect:
                case Finding():
                    yield effect
                case Drop():
                    yield from self._record_drop(effect)
                case DatabaseObject():
                    self._record_creation(effect)
                    yield report_write(f"ALTER adds {effect.describe()}")
        # ALTER PUBLICATION ... DROP TABLE drops no table.
        if get_token(tokens, 1).key != "publication":
            yield from self._scan_expressions(tokens, 1)

    def _record_drop(self, drop: Drop) -> Findings:
        if drop.is_cancellable:
            self.pending_drops[self._qualify_object(drop.target)] = drop.finding
        else:
            yield drop.finding

    def _record_creation(self, target: DatabaseObject) -> None:
        self.pending_drops.pop(self._qualify_object(target), None)

    def _qualify_object(self, target: DatabaseObject) -> DatabaseObject:
        return target._replace(name=target.name._replace(schema=target.name.schema or self.default_schema))

    def _classify_dynamic_sql(self, runner: str, expression: Tokens) -> Findings:
        template = build_template(expression)
        if template.has_unquoted_input:
            yield report_destructive(
                f"{runner} runs text that is computed at run time and can be any SQL; "
                "pass names with format('%I') and values with format('%L')"
            )
        if not template.sql.lstrip().startswith(PLACEHOLDER_PREFIX) or not template.has_unquoted_input:
            yield from self._classify_string(template.sql)

    @override
    def _classify_call(self, function: QualifiedName, arguments: Tokens) -> Findings:
        schema = function.schema or ("cron" if self.default_schema == "cron" else "pg_catalog")
        match schema, function.name:
            case _ if PLACEHOLDER_PREFIX in str(function):
                yield report_destructive("EXECUTE calls a function whose name is computed at run time")
            case _ if str(function) in load_function_lists("postgres")["http_clients"]:
                yield report_write(f"{function}() sends an HTTP request")
            case "pg_catalog", "set_config":
                yield settings.classify_set_config(arguments)
            case "pg_catalog", "setval":
                yield report_approval("setval() overwrites the position of a sequence")
            case "cron", "schedule" | "schedule_in_database" | "unschedule" | "alter_job":
                yield from self._classify_cron_call(function.name, split_tokens(arguments) or [[]])
            case _:
                yield from super()._classify_call(function, arguments)

    def _classify_cron_call(self, name: str, arguments: Sequence[Tokens]) -> Findings:
        job_name = "".join(token.value for token in arguments[0])
        job = DatabaseObject("cron job", QualifiedName("cron", job_name))
        if name == "unschedule":
            self.pending_drops[job] = report_approval(
                "cron.unschedule() removes a job that is not scheduled again"
            )
            return
        if name == "schedule":
            self._record_creation(job)
            yield report_write("cron.schedule() adds a job")
        else:
            yield report_approval(f"cron.{name}() changes an existing job or another database")
        if command := _find_cron_command(arguments, 1 if name == "schedule" and len(arguments) == 2 else 2):
            yield from self._run_in_scope(self._classify_dynamic_sql("The cron job", command))


def _find_cron_command(arguments: Sequence[Tokens], position: int) -> Tokens:
    for index, argument in enumerate(arguments):
        keys = get_keys(argument[1:3])
        value_index = 2 if keys[:1] == (":=",) else 3 if keys == ("=", ">") else 0
        if argument[0].identifier == "command" if value_index else index == position:
            return argument[value_index:]
    return ()
