"""Classify a whole SQL string by its most severe finding."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from offlocal.sql.call_graph import CallGraph, FunctionDefinition
from offlocal.sql.classifier import StatementClassifier
from offlocal.sql.findings import SEVERITY, Finding, Label
from offlocal.sql.migration.classifier import MigrationClassifier
from offlocal.sql.routines import find_body
from offlocal.sql.tokens import Dialect, SqlParseError, get_source_text
from offlocal.utils.threads import run_cpu_bound

CACHE_SIZE = 512
MAX_CACHED_CHARACTERS = 10_000
MAX_CATALOG_READS = 8
MAX_REASON_COUNT = 3


@dataclass(frozen=True)
class Classification:
    label: Label
    reason: str
    statements: tuple[str, ...]
    names_vault: bool
    approval_reason: str | None = None
    """Why the SQL needs approval in every environment. The caller must check it as well as `label`."""
    called_functions: tuple[str, ...] = ()
    """The unqualified names of the functions, other than built-ins, that the SQL can call."""
    block_bodies: tuple[str, ...] = ()
    """The bodies of the top-level DO blocks."""
    data_loss_reason: str | None = None
    """The part of `reason` that removes data, if the label is `destructive`."""


def classify(
    sql: str,
    *,
    dialect: Dialect = "postgres",
    migration: bool = False,
    functions: Sequence[FunctionDefinition] = (),
) -> Classification:
    """Classify `sql`, following calls into `functions`. Never raises: unparsable SQL is destructive."""
    if functions or len(sql) > MAX_CACHED_CHARACTERS:
        return _classify_uncached(sql, dialect, migration, functions)
    return _classify_cached(sql, dialect, migration, ())


async def classify_with_catalog(
    sql: str,
    read_definitions: Callable[[Sequence[str]], Awaitable[Iterable[FunctionDefinition] | None]],
    *,
    migration: bool = False,
) -> Classification:
    """Classify PostgreSQL `sql` by the bodies of the functions that it calls, directly or indirectly.

    `read_definitions` takes unqualified names and returns all their overloads in all schemas, or None if
    the catalog cannot be read. It is not called for a read or for SQL that is already destructive.
    """
    definitions: list[FunctionDefinition] = []
    requested_names: set[str] = set()
    read_count = 0
    while True:
        classification = await run_cpu_bound(
            lambda: classify(sql, migration=migration, functions=definitions),
            [sql, *(definition.body for definition in definitions)],
        )
        names = [name for name in classification.called_functions if name not in requested_names]
        if classification.label == "destructive" or not names:
            return classification
        requested_names.update(names)
        read_count += 1
        overloads = await read_definitions(names) if read_count <= MAX_CATALOG_READS else None
        if overloads is None:
            overloads = [FunctionDefinition(schema="", name=name, language="", body=None) for name in names]
        definitions.extend(overloads)


def _classify_uncached(
    sql: str, dialect: Dialect, migration: bool, functions: Sequence[FunctionDefinition]
) -> Classification:
    classifier = MigrationClassifier(dialect) if migration else StatementClassifier(dialect)
    statement_texts: tuple[str, ...] = (sql,)
    try:
        statements = classifier.parse_script(sql)
        statement_texts = tuple(get_source_text(sql, tokens) for tokens in statements)
        if not statements:
            raise SqlParseError("contains no statement")
        findings = list(classifier.classify_script(statements))
        created_functions = (
            classifier.created_functions if isinstance(classifier, MigrationClassifier) else ()
        )
        call_graph = CallGraph(functions, created_functions, migration=migration)
        findings = list(call_graph.expand_calls(findings))
    except Exception as error:  # Includes sqlglot's errors and RecursionError: the guard needs a result.
        cause = str(error) if isinstance(error, SqlParseError) else "could not be parsed"
        return Classification("destructive", f"The SQL {cause}", statement_texts, "vault" in sql.lower())
    label: Label = max((finding.label for finding in findings), key=SEVERITY.__getitem__, default="read")
    approval_reason = _join_reasons(finding for finding in findings if finding.needs_approval)
    reason = _join_reasons(finding for finding in findings if finding.label == label)
    return Classification(
        label,
        (approval_reason if label == "write" else None) or reason or "The SQL only reads",
        statement_texts,
        classifier.names_vault or call_graph.names_vault,
        approval_reason,
        tuple(sorted(call_graph.called_names)),
        tuple(body.value for tokens in statements if tokens[0].key == "do" and (body := find_body(tokens))),
        _join_reasons(
            finding for finding in findings if finding.is_data_loss and finding.label == "destructive"
        ),
    )


_classify_cached = lru_cache(CACHE_SIZE)(_classify_uncached)


def _join_reasons(findings: Iterable[Finding]) -> str | None:
    # Data loss comes first, so that the limit never hides it.
    ordered_findings = sorted(findings, key=lambda finding: not finding.is_data_loss)
    reasons = list(dict.fromkeys(finding.reason for finding in ordered_findings))
    omitted_count = len(reasons) - MAX_REASON_COUNT
    suffix = f" (and {omitted_count} more)" if omitted_count > 0 else ""
    return ". ".join(reasons[:MAX_REASON_COUNT]) + suffix or None
