"""Reason over everything that was read. Nothing here calls a provider."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from offlocal.diagnosis.drift import find_missing_variables, find_unapplied_migrations
from offlocal.diagnosis.problem import Problem, Role, strip_count
from offlocal.diagnosis.ranking import rank_problems
from offlocal.diagnosis.runtime import RuntimeAnalyzer
from offlocal.diagnosis.states import list_state_problems
from offlocal.environments.snapshot import ResourceSnapshot
from offlocal.redaction import Redactor
from offlocal.settings import Settings
from offlocal.utils.times import now


@dataclass(frozen=True)
class Analysis:
    problems: list[Problem]
    """Ranked, with symptoms folded under their causes."""
    background_errors: list[str]


def analyze_snapshots(
    snapshots: Sequence[ResourceSnapshot],
    references: Mapping[str, ResourceSnapshot],
    since: datetime,
    redactor: Redactor,
    settings: Settings,
) -> Analysis:
    """`references` are the same mappings in the environment to compare with, by target name."""
    problems: list[Problem] = []
    analyzers = [RuntimeAnalyzer(snapshot, redactor, since, now()) for snapshot in snapshots]
    for snapshot, analyzer in zip(snapshots, analyzers, strict=True):
        states, runtime_problem = list(list_state_problems(snapshot, redactor)), analyzer.find_problem()
        for state in states:
            if state.role == Role.OUTAGE and runtime_problem is None and len(state.evidence) < 3:
                state.evidence += analyzer.list_context_lines(state.onset)[:2]
        problems += [*states, runtime_problem] if runtime_problem else states
    for problem in problems:
        if problem.role == Role.SYMPTOM:
            # A symptom at one provider is often explained by a few lines at another that name it.
            words = {problem.snapshot.target.plugin.name, problem.kind.partition("_")[0]} - {"traffic"}
            mentions = [
                line for analyzer in analyzers for line in analyzer.list_mentions(words, problem.onset)
            ]
            routes = [line for analyzer in analyzers for line in analyzer.list_failing_routes(words)]
            problem.evidence[3:3] = (routes or mentions)[:2]
    for analyzer in analyzers:
        problems += [
            problem
            for problem in analyzer.list_latent_problems()
            if not any(strip_count(problem.evidence[0]) in other.text for other in problems)
        ]
    quoted_text = "\n".join(problem.text for problem in problems)
    background_errors = [
        f"{snapshot.target.name}: {line}"
        for snapshot, analyzer in zip(snapshots, analyzers, strict=True)
        for line in analyzer.list_background_errors(quoted_text)
    ]
    drift_problems: list[Problem] = []
    for snapshot in snapshots:
        if reference := references.get(snapshot.target.name):
            drift_problems += find_missing_variables(snapshot, reference, problems, settings)
            drift_problems += find_unapplied_migrations(snapshot, reference, problems)
    return Analysis(rank_problems([*drift_problems, *problems]), background_errors)
