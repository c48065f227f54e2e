"""Order problems from cause to effect, and fold each symptom under its cause."""

from collections.abc import Sequence
from typing import Any, get_args

from offlocal.diagnosis.problem import Problem, Role, split_words
from offlocal.plugin.spec import Layer

_LAYERS = get_args(Layer)
_ONSET_TOLERANCE_SECONDS = 20 * 60
_MAX_LEAD_SECONDS = 3600
_MIN_SHARED_WORDS = 4


def rank_problems(problems: Sequence[Problem]) -> list[Problem]:
    """The root problems, most important first. The others are added to their `symptoms`."""
    for problem in problems:
        if problem.role == Role.ERROR and any(_is_reported_by(other, problem) for other in problems):
            problem.role = Role.FAILING_REQUESTS
    roots: list[Problem] = []
    for problem in sorted(problems, key=lambda problem: _rank_problem(problem, problems)):
        if cause := next((root for root in roots if _explains(root, problem)), None):
            cause.symptoms.append(problem)
        else:
            roots.append(problem)
    for root in roots:
        root.related = [other for other in roots if root.is_live and _may_contribute(other, root)]
    return roots


def _rank_problem(problem: Problem, problems: Sequence[Problem]) -> tuple[Any, ...]:
    outages = [other for other in problems if other.has_failing_requests or other.role == Role.OUTAGE]
    # An error that is unrelated in time to the requests that fail must not displace their cause.
    is_incidental = (
        problem.is_live
        and not problem.is_state
        and bool(outages)
        and not any(_may_precede(problem, outage) for outage in outages)
    )
    began_later = any(
        other.role == problem.role and _get_delay(other, problem) > _ONSET_TOLERANCE_SECONDS / 2
        for other in problems
        if _may_precede(other, problem)
    )
    role = max(problem.role, Role.SYMPTOM) if is_incidental else problem.role
    return role, is_incidental, problem.weight, began_later, _get_layer(problem), problem.onset or 0


def _explains(cause: Problem, effect: Problem) -> bool:
    if not (cause.is_live and effect.is_live) or (effect.is_state and effect.role <= Role.OUTAGE):
        return False
    if effect.role == Role.CAUSE:
        return False
    if len(split_words("\n".join(cause.evidence[:1])) & split_words(effect.text)) >= _MIN_SHARED_WORDS:
        return True
    if cause.role >= Role.SYMPTOM and effect.is_state:
        return False  # Neither is known to cause the other.
    is_upstream = cause.snapshot is effect.snapshot or _get_layer(cause) < _get_layer(effect)
    if cause.onset is None or effect.onset is None:
        return is_upstream or effect.role >= Role.FAILING_REQUESTS
    delay = _get_delay(cause, effect)
    if abs(delay) <= _ONSET_TOLERANCE_SECONDS:
        return True
    return delay > 0 and is_upstream and (cause.is_state or _may_precede(cause, effect))


def _is_reported_by(source: Problem, error: Problem) -> bool:
    """Whether `error` probably repeats that requests to `source`, on which its service depends, fail."""
    return (
        source.has_failing_requests
        and source.role <= Role.FAILING_REQUESTS
        and _get_layer(source) < _get_layer(error)
        and _may_precede(source, error)
        and (error.signature is None or error.signature.is_symptom)
        and (error.release is None or source.release is not None)
    )


def _may_contribute(state: Problem, problem: Problem) -> bool:
    """Whether a state that breaks nothing by itself, such as a changed variable, came just before."""
    if state.is_live or state.onset is None or problem.onset is None:
        return False
    return -_ONSET_TOLERANCE_SECONDS <= _get_delay(state, problem) <= _MAX_LEAD_SECONDS


def _may_precede(cause: Problem, effect: Problem) -> bool:
    return -_ONSET_TOLERANCE_SECONDS <= _get_delay(cause, effect) <= _MAX_LEAD_SECONDS


def _get_delay(first: Problem, second: Problem) -> float:
    """Seconds from the onset of `first` to that of `second`, or 0 if either is unknown."""
    return 0 if first.onset is None or second.onset is None else second.onset - first.onset


def _get_layer(problem: Problem) -> int:
    return _LAYERS.index(problem.snapshot.target.plugin.spec.layer)
