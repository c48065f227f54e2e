"""Walk the statements of an ad hoc query and yield everything that makes them more than a read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

from offlocal.sql import creation, functions, introspection, lexer, routines
from offlocal.sql.calls import get_call_schema
from offlocal.sql.clauses import parse_dml_clauses, parse_with_clause
from offlocal.sql.findings import Finding, report_data_loss, report_destructive, report_write
from offlocal.sql.names import QualifiedName
from offlocal.sql.tokens import (
    Dialect,
    SqlParseError,
    Tokens,
    build_word_set,
    find_keyword,
    get_keys,
    get_token,
    split_tokens,
)

# Importing sqlglot takes longer than classifying any read.
lazy from offlocal.sql.conditions import is_selective_condition

type Findings = Iterator[Finding]
MAX_STATEMENT_NESTING = 32

_WRITE_VERBS = build_word_set(
    "analyse analyze cluster comment insert lock notify refresh reindex replace vacuum"
)
_DATA_LOSS_VERBS = build_word_set("delete drop truncate")
_UNSAFE_VERB_EFFECTS = {
    **dict.fromkeys(build_word_set("grant reassign revoke"), "changes privileges"),
    **dict.fromkeys(build_word_set("call do execute prepare"), "runs code that cannot be inspected"),
    **dict.fromkeys(
        build_word_set("abort begin commit end rollback start"), "could leave a read-only transaction"
    ),
    **dict.fromkeys(build_word_set("discard reset set"), "could weaken the session's limits"),
    "alter": "changes an existing object",
}
_LOCK_CLAUSES = {("for", "update"), ("for", "share"), ("for", "no"), ("for", "key"), ("lock", "in")}
_EMBEDDED_STATEMENTS = {("drop", "table"), ("truncate", "table"), ("alter", "table"), ("delete", "from")}
_VAULT_NAME = re.compile(r"vault|decrypted_secrets|(?:table|schema|database)_to_xml(?:_and_xmlschema)?")


@dataclass
class StatementClassifier:
    MAX_STRING_NESTING: ClassVar[int] = 2

    dialect: Dialect
    names_vault: bool = False
    string_nesting: int = 0
    statement_nesting: int = 0

    def parse_script(self, sql: str) -> list[Tokens]:
        statements: list[Tokens] = list(lexer.tokenize_statements(sql, self.dialect))
        self.names_vault |= any(map(_names_vault, statements))
        return statements

    def classify_script(self, statements: list[Tokens]) -> Findings:
        for statement in statements:
            yield from self._classify_statement(statement)

    def _classify_statement(self, tokens: Tokens) -> Findings:
        if self.statement_nesting >= MAX_STATEMENT_NESTING:
            raise SqlParseError(f"nests statements more than {MAX_STATEMENT_NESTING} deep")
        self.statement_nesting += 1
        try:
            with_clause = parse_with_clause(tokens)
            for body in with_clause.bodies:
                yield from self._classify_statement(body)
            yield from self._classify_by_verb(tokens[with_clause.end :])
        finally:
            self.statement_nesting -= 1

    def _classify_by_verb(self, tokens: Tokens) -> Findings:
        match get_token(tokens, 0).key:
            case "explain" | "describe" | "desc":
                yield from self._classify_explain(tokens)
                return
            case "copy":
                yield from self._classify_copy(tokens)
                return
            case "pragma" if self.dialect == "sqlite" and introspection.is_read_only_pragma(tokens):
                return
            case "select" | "values" | "table" | "show":
                pass
            case "(":
                yield from self._classify_statement(tokens[0].children)
            case "update":
                yield self._classify_update(tokens)
            case "merge":
                yield self._classify_merge(tokens)
            case "create":
                yield from self._classify_create(tokens)
            case verb:
                yield self._classify_command(verb, tokens)
        yield from self._scan_expressions(tokens, 1)

    def _classify_command(self, verb: str, tokens: Tokens) -> Finding:
        if verb == "vacuum" and "into" in get_keys(tokens):
            return report_destructive("VACUUM INTO writes a file")
        if verb == "analyze" and self.dialect == "mysql" and get_token(tokens, 1).key != "table":
            return report_destructive("ANALYZE runs the statement that follows it")
        if verb in _WRITE_VERBS:
            return report_write(f"{verb.upper()} changes the database")
        if verb in _DATA_LOSS_VERBS:
            return report_data_loss(f"{verb.upper()} removes data")
        if verb in _UNSAFE_VERB_EFFECTS:
            return report_destructive(f"{verb.upper()} {_UNSAFE_VERB_EFFECTS[verb]}")
        return report_destructive("The statement is not of a kind known to be safe")

    def _classify_explain(self, tokens: Tokens) -> Findings:
        if self.dialect != "mysql" or not introspection.is_describe_table(tokens):
            statement, is_executed = introspection.parse_explain(tokens)
            findings = self._classify_statement(statement)
            yield from (finding for finding in findings if is_executed or finding.from_call)

    def _classify_copy(self, tokens: Tokens) -> Findings:
        direction_index = find_keyword(tokens, "to", "from")
        endpoint = get_keys(tokens[direction_index : direction_index + 2])
        if endpoint == ("from", "stdin"):
            yield report_write("COPY FROM adds rows")
        elif endpoint != ("to", "stdout"):
            yield report_destructive("COPY accesses a file or a program on the server")
        if get_token(tokens, 1).key == "(":
            yield from self._classify_statement(tokens[1].children)
        yield from self._scan_expressions(tokens, find_keyword(tokens, "where"))

    def _classify_update(self, tokens: Tokens) -> Finding:
        target, _, condition = parse_dml_clauses(tokens)
        if not condition:
            return self._report_unfiltered_update("UPDATE has no WHERE clause")
        if get_keys(condition[:2]) == ("current", "of") or self._is_selective(condition, target):
            return report_write("UPDATE changes the rows that its WHERE clause matches")
        return self._report_unfiltered_update("UPDATE has a WHERE clause that can match every row")

    def _classify_merge(self, tokens: Tokens) -> Finding:
        actions = {
            get_token(tokens, index + 1).key for index, token in enumerate(tokens) if token.key == "then"
        }
        if "delete" in actions:
            return report_data_loss("MERGE deletes rows")
        head = tokens[: find_keyword(tokens, "when")]
        condition, target = split_tokens(head, "on")[-1], head[: find_keyword(head, "using")]
        if "update" in actions and not self._is_selective(condition, target):
            return self._report_unfiltered_update("MERGE has an ON clause that can match every row")
        return report_write("MERGE adds or changes rows")

    def _is_selective(self, condition: Tokens, target: Tokens) -> bool:
        return is_selective_condition(condition, target, self.dialect)

    def _report_unfiltered_update(self, reason: str) -> Finding:
        return report_data_loss(reason)

    def _classify_create(self, tokens: Tokens) -> Findings:
        if not creation.is_additive_create(tokens):
            yield report_destructive("This kind of CREATE can change privileges or what other statements do")
            return
        kind = tokens[creation.find_kind_index(tokens)].key
        yield report_write(f"CREATE {kind.upper()} adds an object")
        if kind in ("function", "procedure") or (kind == "trigger" and self.dialect != "postgres"):
            yield from self._classify_routine(tokens)

    def _classify_routine(self, tokens: Tokens) -> Findings:
        """Classify the body of a CREATE FUNCTION or DO as if it ran."""
        if body := routines.find_body(tokens):
            yield from self._classify_body(body.value)
        elif self.dialect != "postgres" or not routines.has_expression_body(tokens):
            yield report_destructive("The routine's body cannot be inspected")

    def _classify_body(self, body: str) -> Findings:
        with self._parse_nested(body) as segments:
            for kind, tokens in routines.split_body(segments):
                if kind is routines.PartKind.STATEMENT:
                    yield from self._classify_body_statement(tokens)
                else:
                    yield from self._scan_expressions(tokens)

    def _classify_body_statement(self, tokens: Tokens) -> Findings:
        # A query only stores the body, so a SET in it cannot weaken this session's limits.
        is_setting = get_token(tokens, 0).key in ("set", "reset")
        return self._scan_expressions(tokens) if is_setting else self._classify_statement(tokens)

    def _classify_string(self, sql: str) -> Findings:
        with self._parse_nested(sql) as statements:
            for statement in statements:
                yield from self._classify_statement(statement)

    @contextmanager
    def _parse_nested(self, sql: str) -> Iterator[list[Tokens]]:
        if self.string_nesting >= self.MAX_STRING_NESTING:
            raise SqlParseError(f"nests SQL in strings more than {self.MAX_STRING_NESTING} deep")
        self.string_nesting += 1
        try:
            yield self.parse_script(sql)
        finally:
            self.string_nesting -= 1

    def _scan_expressions(self, tokens: Tokens, start: int = 0) -> Findings:
        for index in range(start, len(tokens)):
            token = tokens[index]
            if token.kind == "group":
                children = token.children
                is_update = get_token(children, 0).key == "update" and "set" in get_keys(children)
                yield from (
                    self._classify_statement(children) if is_update else self._scan_expressions(children)
                )
            elif token.key == "with" and parse_with_clause(tokens, index).bodies:
                yield from self._classify_statement(tokens[index:])
                return
            elif token.identifier:
                yield from self._scan_keyword(tokens, index)
                yield from self._scan_call(tokens, index)

    def _scan_keyword(self, tokens: Tokens, index: int) -> Findings:
        pair = tokens[index].key, get_token(tokens, index + 1).key
        if pair in (("into", "outfile"), ("into", "dumpfile")):
            yield report_destructive("INTO writes a file on the server")
        elif pair[0] == "into":
            yield report_write("INTO stores the result")
        elif pair == ("next", "value") and self.dialect == "mysql":
            yield report_write("NEXT VALUE advances a sequence")
        elif pair in _LOCK_CLAUSES:
            yield report_write("The query locks rows")
        elif pair in _EMBEDDED_STATEMENTS and get_token(tokens, index - 1).key not in (
            ",",
            "select",
            "distinct",
        ):
            yield self._classify_command(pair[0], ())

    def _scan_call(self, tokens: Tokens, index: int) -> Findings:
        name, next_token = tokens[index].value, get_token(tokens, index + 1)
        if next_token.key == "(":
            schema = get_call_schema(tokens, index, self.dialect)
        else:
            is_field = self.dialect == "postgres" and get_token(tokens, index - 1).key == "."
            schema = "" if is_field and functions.is_callable_as_field(name) else None
        if schema is not None:
            yield from self._classify_call(QualifiedName(schema, name), next_token.children)

    def _classify_call(self, function: QualifiedName, arguments: Tokens) -> Findings:
        literals = functions.get_sql_arguments(function, arguments) if self.dialect == "postgres" else None
        if literals is not None:
            for literal in literals:
                yield from self._classify_string(literal.value)
        elif finding := functions.classify_call(function, self.dialect):
            yield finding


def _names_vault(tokens: Tokens) -> bool:
    return any(_VAULT_NAME.fullmatch(token.identifier) or _names_vault(token.children) for token in tokens)
