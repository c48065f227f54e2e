"""Find faults that are no change in a rate: isolated crashes, and routes that have failed for hours."""

from collections.abc import Sequence
from typing import NamedTuple

from offlocal.diagnosis.anomalies import is_relayed
from offlocal.diagnosis.errors import LogGroup, Severity, build_template
from offlocal.diagnosis.traffic import PersistentFailure

# Transient errors, such as timeouts, fail a few requests of any healthy service.
_MIN_UNEXPLAINED_SHARE = 0.05
_MIN_COMPARED_OCCURRENCES, _MAX_COMPARED_OCCURRENCES = 5, 30
_MAX_COUNT_DIFFERENCE = 0.3


class FailingRoute(NamedTuple):
    failure: PersistentFailure
    error: LogGroup | None


def find_failing_route(
    failures: Sequence[PersistentFailure], groups: Sequence[LogGroup]
) -> FailingRoute | None:
    """The first of `failures` that is frequent, or that logs an error that is not transient."""
    errors = [group for group in groups if group.severity == Severity.ERROR and group.is_ongoing]
    for failure in failures:
        error = _find_matching_error(failure, errors)
        if (error and not is_relayed(error)) or failure.rate.current.rate >= _MIN_UNEXPLAINED_SHARE:
            return FailingRoute(failure, error)
    return None


def _find_matching_error(failure: PersistentFailure, errors: Sequence[LogGroup]) -> LogGroup | None:
    """The error that has recently occurred about as often as the route has failed."""
    detail = failure.rate.breakdown[0][1]
    matches = []
    for error in errors:
        times = [time for time in error.times[-_MAX_COMPARED_OCCURRENCES:] if time >= failure.counts[0][0]]
        is_other_route = (
            detail and error.request and build_template(error.request) not in build_template(detail)
        )
        if len(times) < _MIN_COMPARED_OCCURRENCES or is_other_route:
            continue
        failure_count = sum(total for time, total in failure.counts if time >= times[0])
        if (difference := abs(failure_count / len(times) - 1)) <= _MAX_COUNT_DIFFERENCE:
            matches.append(((is_relayed(error), difference), error))
    return min(matches, key=lambda match: match[0])[1] if matches else None
