"""Problems that show only in comparison with another environment: missing variables and migrations."""

import re
from collections.abc import Iterator, Sequence

from offlocal.diagnosis.problem import Problem, Role, split_words
from offlocal.diagnosis.signatures import find_signature
from offlocal.environments.snapshot import ResourceSnapshot
from offlocal.models.catalog import Catalog
from offlocal.models.records import ProjectEnvironment
from offlocal.settings import Settings

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_UNSET_VALUE = re.compile(
    r"missing|required|not (?:set|provided|defined|configured)|undefined|empty|\bno\b", re.I
)
_COMMON_NAME_PARTS = {"next", "public", "vite", "app", "api", "key", "secret", "token", "url", "uri", "host"}
_MAX_NAMES = 3


def find_reference_environment(
    catalog: Catalog, project_env: ProjectEnvironment
) -> ProjectEnvironment | None:
    """Production or, for production itself, staging."""
    kind = "staging" if project_env.environment.kind == "production" else "production"
    environments = catalog.list_environments(project_env.project)
    return next((other for other in environments if other.environment.kind == kind), None)


def list_missing_names(
    snapshot: ResourceSnapshot, reference: ResourceSnapshot | None, inventory: str
) -> list[str]:
    if reference is None or inventory not in snapshot.names or inventory not in reference.names:
        return []
    return sorted(reference.names[inventory] - snapshot.names[inventory])


def find_missing_variables(
    snapshot: ResourceSnapshot, reference: ResourceSnapshot, problems: Sequence[Problem], settings: Settings
) -> Iterator[Problem]:
    """Environments differ on purpose, so a name is a cause only if this service's errors refer to it."""
    target, other = snapshot.target, reference.target.environment.name
    quotes = [
        (problem, line) for problem in problems if problem.snapshot is snapshot for line in problem.evidence
    ]
    matches = [
        (name, *quote)
        for name in list_missing_names(snapshot, reference, "variables")
        if (quote := next((quote for quote in quotes if _refers_to_variable(quote[1], name)), None))
    ]
    setter = target.registry.find_variable_setter(target.plugin)
    environment = target.environment.name
    for name, source, line in matches[:_MAX_NAMES]:
        command = settings.format_command(
            "secret", "set", name, "--project", target.project_env.project.slug, "--env", environment
        )
        yield Problem(
            snapshot=snapshot,
            kind="missing_variable",
            title=f"{name} is set in {other} but not in {environment}, and an error refers to it",
            role=Role.CAUSE if source.is_live else source.role,
            evidence=[line],
            fix=f"Set {name} in {environment}, then deploy again so that it takes effect.",
            next_action=setter.name if setter else "compare_environments",
            next_arguments={"key": name, "value_from": name}
            if setter
            else {"base": environment, "other": other},
            prerequisite=f"A person must first store the value with `{command}`." if setter else None,
            onset=source.onset,
            release=source.release,
        )


def find_unapplied_migrations(
    snapshot: ResourceSnapshot, reference: ResourceSnapshot, problems: Sequence[Problem]
) -> Iterator[Problem]:
    names = list_missing_names(snapshot, reference, "migrations")
    if not names or any(problem.kind == "unapplied_migration" and problem.is_live for problem in problems):
        return
    quotes = [
        (problem, line)
        for problem in problems
        for line in problem.evidence
        if (signature := find_signature([line])) and signature.name == "schema_mismatch"
    ]
    environment, other = snapshot.target.environment, reference.target.environment.name
    # Production is normally behind staging, so there it takes an error too.
    if not quotes and (
        environment.kind == "production" or any(other.kind == "unapplied_migration" for other in problems)
    ):
        return
    listed_names = ", ".join(names[:_MAX_NAMES])
    yield Problem(
        snapshot=snapshot,
        kind="unapplied_migration",
        title=f"{len(names)} applied in {other} but not in {environment.name}: {listed_names}",
        role=Role.CAUSE if quotes else Role.NOT_SERVING,
        evidence=list(dict.fromkeys(line for _, line in quotes))[:2]
        or [f"{other} has the migration {name}" for name in names[:_MAX_NAMES]],
        fix=f"Review the migrations that {environment.name} lacks, and apply them there.",
        next_action="compare_environments",
        next_arguments={"base": environment.name, "other": other},
        onset=quotes[0][0].onset if quotes else None,
    )


def _refers_to_variable(line: str, name: str) -> bool:
    """By its name, or as a client library does: `Missing API key for Acme` refers to `ACME_API_KEY`."""
    if name in _IDENTIFIER.findall(line):
        return True
    parts = split_words(name) - _COMMON_NAME_PARTS
    return bool(parts and _UNSET_VALUE.search(line)) and all(part in line.lower() for part in parts)
