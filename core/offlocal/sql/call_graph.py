"""Follow calls into the bodies of user-defined functions."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from offlocal.sql.findings import Finding, defer_finding, locate_finding, report_approval
from offlocal.sql.migration.classifier import MigrationClassifier
from offlocal.sql.names import QualifiedName
from offlocal.sql.routines import INSPECTABLE_LANGUAGES


@dataclass(frozen=True)
class FunctionDefinition:
    """One overload of an existing function, as in `pg_proc`."""

    schema: str
    name: str
    language: str
    body: str | None
    """`prosrc`, or `pg_get_function_sqlbody()`. None or empty if it could not be read."""


class CallGraph:
    def __init__(
        self,
        definitions: Iterable[FunctionDefinition],
        created_functions: Iterable[tuple[QualifiedName, list[Finding]]],
        *,
        migration: bool,
    ) -> None:
        self.names_vault = False
        self.called_names: set[str] = set()
        self._migration = migration
        self._definitions: dict[str, list[FunctionDefinition]] = defaultdict(list)
        self._created_functions: dict[str, list[tuple[QualifiedName, list[Finding]]]] = defaultdict(list)
        for definition in definitions:
            self._definitions[definition.name].append(definition)
        for function, findings in created_functions:
            self._created_functions[function.name].append((function, findings))

    def expand_calls(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Yield `findings`, then those of every function that they can reach."""
        queue = deque(findings)
        visited: set[tuple[QualifiedName, bool]] = set()
        while queue:
            finding = queue.popleft()
            yield finding
            if finding.callee and (finding.callee, finding.is_deferred) not in visited:
                visited.add((finding.callee, finding.is_deferred))
                self.called_names.add(finding.callee.name)
                body_findings = self._classify_overloads(finding.callee)
                queue.extend(map(defer_finding, body_findings) if finding.is_deferred else body_findings)

    def _classify_overloads(self, callee: QualifiedName) -> Iterator[Finding]:
        # Argument types and search_path are unknown, so every function that can match counts.
        for function, findings in self._created_functions[callee.name]:
            if function.can_match(callee):
                yield from findings
        for definition in self._definitions[callee.name]:
            function = QualifiedName(definition.schema or callee.schema, definition.name)
            if function.can_match(callee):
                yield from self._classify_definition(function, definition)

    def _classify_definition(self, function: QualifiedName, definition: FunctionDefinition) -> list[Finding]:
        description = function.describe_function()
        if not definition.body:
            return [report_approval(f"The body of {description} could not be read")]
        if definition.language not in INSPECTABLE_LANGUAGES:
            return [
                report_approval(f"The body of {description} is not SQL or PL/pgSQL and cannot be inspected")
            ]
        classifier = MigrationClassifier("postgres")
        findings = classifier.classify_existing_body(definition.body)
        self.names_vault |= classifier.names_vault
        return [locate_finding(self._relabel_finding(finding), function) for finding in findings]

    def _relabel_finding(self, finding: Finding) -> Finding:
        """In an existing function, only data loss is destructive; anything else unsafe needs approval."""
        if finding.is_data_loss:
            return finding if self._migration else finding._replace(label="destructive")
        if finding.label == "destructive":
            return finding._replace(label="write", needs_approval=True)
        return finding
