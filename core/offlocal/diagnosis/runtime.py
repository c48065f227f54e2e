"""Derive problems from a mapping's runtime logs and traffic. Times are epoch seconds."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from offlocal.diagnosis import patterns
from offlocal.diagnosis.anomalies import ONSET_TOLERANCE_SECONDS, RECENT_SECONDS, AnomalyDetector, is_relayed
from offlocal.diagnosis.errors import LogGroup, Severity, group_log_lines
from offlocal.diagnosis.latent import find_failing_route
from offlocal.diagnosis.lines import is_advisory
from offlocal.diagnosis.problem import Problem, Role
from offlocal.diagnosis.releases import (
    find_current_release,
    find_release_at_onset,
    get_creation_time,
    was_release_replaced,
)
from offlocal.diagnosis.signatures import Signature, find_signature
from offlocal.diagnosis.traffic import REDIRECT_STATUSES, FailureRate, TrafficAnalyzer
from offlocal.diagnosis.trends import Trend
from offlocal.environments.snapshot import ResourceSnapshot
from offlocal.plugin import LogSample, Traffic
from offlocal.redaction import Redactor
from offlocal.registry.plugins import Hook
from offlocal.utils.times import iso

_MAX_GROUPS, _MAX_CONTEXT_CANDIDATES = 3, 50
_MIN_NEW_RESPONSES = 3
_MIN_LASTING_FAILURE_SHARE = 0.1
# Crawlers, rate limiters and closed browser tabs cause these statuses on a healthy site.
_CLIENT_CAUSED_STATUSES = (*REDIRECT_STATUSES, 403, 404, 410, 429, 499)
_UNREACHABLE_STATUSES = (502, 503)
_FAILURE_FIX = "Look at what the failures have in common, and at what changed just before they began."
_DEFAULT_FIXES = {
    "errors_in_logs": "Correct the quoted error. Start with what changed just before it began.",
    "http_errors": _FAILURE_FIX,
    "failure_rate": _FAILURE_FIX,
    "process_crashed": "Correct the quoted error. Each crash interrupts the work in progress.",
    "persistent_errors": "Correct what makes these requests fail. They have failed for hours.",
    "traffic_drop": "Check that clients can still reach it: the domain, DNS, and whatever sends it requests.",
}


class RuntimeAnalyzer:
    def __init__(
        self, snapshot: ResourceSnapshot, redactor: Redactor, since: datetime, end: datetime
    ) -> None:
        self._snapshot, self._redactor, self._end = snapshot, redactor, end.timestamp()
        health = snapshot.health
        error_sample = LogSample("logs", health.errors if health else [], start=since, end=end)
        groups = group_log_lines(health.logs if health else [], redactor)
        groups = [group for group in groups if group.times[-1] >= since.timestamp()]
        self._detector = detector = AnomalyDetector(snapshot, groups, since.timestamp(), self._end)
        self._traffic = (
            TrafficAnalyzer(snapshot.traffic, self._end, partial(was_release_replaced, snapshot))
            if snapshot.traffic
            else None
        )
        # Other environments are idle whenever nobody tests them.
        is_production = snapshot.target.environment.kind == "production"
        self._drop = self._traffic.find_drop() if self._traffic and is_production else None
        self._rate = self._find_failure_rate(self._traffic) if self._traffic else None
        self._change = self._rate or self._drop
        self._rank_group = partial(
            detector.rank_group, failure_onset=self._change.onset if self._change else None
        )
        self._abnormal_groups: list[LogGroup] = []
        self._other_groups: list[LogGroup] = []
        for group in groups:
            (self._abnormal_groups if detector.is_abnormal(group) else self._other_groups).append(group)
        for group in group_log_lines([error_sample], redactor):
            (self._abnormal_groups if detector.is_reportable_error(group) else self._other_groups).append(
                group
            )

    def find_problem(self) -> Problem | None:
        groups = sorted(self._abnormal_groups, key=self._rank_group)[:_MAX_GROUPS]
        if not groups:
            return (
                self._build_problem(self._list_context_groups(self._change.onset)) if self._change else None
            )
        first = groups[0]
        is_doubtful = is_relayed(first) or first.severity < Severity.ERROR
        if self._change and (is_doubtful or self._detector.is_unrelated(first, self._change.onset)):
            context = self._list_context_groups(self._change.onset)
            groups += [group for group in context if group.severity >= Severity.SUSPICIOUS]
            groups.sort(key=self._rank_group)
            onset = self._change.onset or first.onset
        else:
            context, onset = self._list_context_groups(first.onset), first.onset
        # A cause is often logged once, or as a warning, at the time that its effects begin.
        groups[2:2] = [
            group
            for group in context
            if group not in groups and abs(group.onset - onset) <= 300 and (group.severity or is_doubtful)
        ][:1]
        return self._build_problem(groups[:_MAX_GROUPS])

    def list_latent_problems(self) -> Iterator[Problem]:
        """A crash and a persistent failure that `find_problem` takes for part of the baseline."""
        if crashes := list(filter(self._detector.is_current_crash, self._other_groups)):
            crash = max(crashes, key=lambda group: group.times[-1])
            title = f"The process crashed, most recently at {_format_time(crash.times[-1])}"
            problem = self._build_latent_problem("process_crashed", title, crash, [])
            problem.onset, problem.release = crash.onset, self._detector.find_release(crash)
            yield problem
        failures = self._traffic.list_persistent_failures() if self._traffic and not self._rate else []
        if self._snapshot.traffic and (route := find_failing_route(failures, self._other_groups)):
            rate, period = route.failure.rate, f"in the last {route.failure.period_seconds / 3600:.0f} hours"
            title = _describe_rate(rate, self._snapshot.traffic.name, period)
            responses = self._redactor.lines(_format_responses(rate.breakdown[:2]))
            yield self._build_latent_problem("persistent_errors", title, route.error, responses)

    def list_background_errors(self, quoted_text: str) -> list[str]:
        """Errors that raise no finding and are not in `quoted_text`, the most frequent first."""
        errors = (
            group
            for group in self._other_groups
            if group.severity == Severity.ERROR and group.text not in quoted_text
        )
        return [
            f"({group.count}x, last at {_format_time(group.times[-1])}) {group.text}"
            for group in sorted(errors, key=lambda group: -group.count)[:_MAX_GROUPS]
        ]

    def list_context_lines(self, onset: float | None) -> list[str]:
        """Lines that could explain a failure that began at `onset`, though they raise no finding."""
        return _quote_groups(self._list_context_groups(onset))

    def list_mentions(self, words: Collection[str], onset: float | None) -> list[str]:
        """Lines and responses that are new since `onset`, raise no finding, and contain one of `words`."""
        start = (onset or self._end - 3 * RECENT_SECONDS) - 2 * ONSET_TOLERANCE_SECONDS
        lines = [group.text for group in self._other_groups if group.severity and group.onset >= start]
        responses = self._traffic.list_new_responses(start) if self._traffic and not self._change else []
        lines += self._redactor.lines(_format_responses([row for row in responses if row[1]]))
        lines = [line for line in lines if any(word in line.lower() for word in words)]
        # With no path to match, a status that was never seen before is still evidence.
        lines += _format_responses(
            [
                (status, "responses", total)
                for status, detail, total in responses
                if not detail and total >= _MIN_NEW_RESPONSES
            ]
        )
        name = self._snapshot.target.name
        return [f"{name}: {line}" for line in lines]

    def list_failing_routes(self, words: Collection[str]) -> list[str]:
        """A failing route that contains one of `words`, however long it has failed, with its likely error."""
        start = self._end - 3 * RECENT_SECONDS
        failures = self._traffic.list_server_errors(start) if self._traffic and not self._change else []
        matches = [row for row in failures if any(word in (row[1] or "").lower() for word in words)][:1]
        if not matches:
            return []

        def measure_count_difference(group: LogGroup) -> float:
            return abs(sum(time >= start for time in group.times) - matches[0][2])

        errors = [
            group for group in self._other_groups if group.severity == Severity.ERROR and group.is_ongoing
        ]
        closest = sorted(errors, key=measure_count_difference)[:1]
        lines = [group.text for group in closest if measure_count_difference(group) <= matches[0][2] / 2]
        lines += self._redactor.lines(_format_responses(matches))
        return [f"{self._snapshot.target.name}: {line}" for line in lines]

    def _find_failure_rate(self, traffic: TrafficAnalyzer) -> FailureRate | None:
        rate = traffic.find_failure_rate()
        if rate is None and (client_rate := traffic.find_client_error_rate()):
            is_site_fault = client_rate.breakdown[0][0] not in _CLIENT_CAUSED_STATUSES
            if is_site_fault or self._drop or find_release_at_onset(self._snapshot, client_rate.onset):
                rate = client_rate
        if rate and rate.onset and rate.current.rate < _MIN_LASTING_FAILURE_SHARE:
            return None if self._detector.is_part_of_baseline(rate.onset) else rate
        return rate

    def _list_context_groups(self, onset: float | None) -> list[LogGroup]:
        """Groups that are not abnormal by themselves but appeared at `onset`, the most relevant first."""
        if onset is None:
            release = find_current_release(self._snapshot)
            onset = (get_creation_time(release) if release else None) or self._end - RECENT_SECONDS
        start, stop = onset - ONSET_TOLERANCE_SECONDS, onset + ONSET_TOLERANCE_SECONDS
        novel = [group for group in self._other_groups if group.onset >= start]
        novel.sort(key=lambda group: (-group.severity, abs(group.onset - onset)))
        del novel[_MAX_CONTEXT_CANDIDATES:]
        errors = [group for group in novel if group.severity >= Severity.SUSPICIOUS]
        if (rate := self._rate) and (rate.onset is None or self._detector.is_part_of_baseline(rate.onset)):
            # With no recent onset to match, the failures are explained by the most frequent error.
            older = [group for group in self._other_groups if group.onset < start and group.is_ongoing]
            older.sort(key=lambda group: (-group.severity, -group.count))
            errors += [group for group in older[:1] if group.severity >= Severity.SUSPICIOUS]
        others = [
            group
            for group in novel
            if group.severity < Severity.SUSPICIOUS
            and (group.severity or group.onset <= stop)
            and (group.count <= 10 or group.trend in (Trend.NEW, Trend.SURGING))
            and not is_advisory(group.text)
        ]
        others.sort(key=lambda group: (find_signature(group.lines) is None, -group.severity))
        return [*sorted(errors, key=self._rank_group), *others][:_MAX_GROUPS]

    def _build_problem(self, groups: Sequence[LogGroup]) -> Problem:
        snapshot, change = self._snapshot, self._change
        error = groups[0] if groups and (groups[0].severity >= Severity.SUSPICIOUS or not change) else None
        traffic_lines = self._redactor.lines(list(self._describe_traffic()))
        signature = self._find_signature([*(groups[0].lines if groups else ()), *traffic_lines[1:]])
        onset, release = None, None
        if error:
            kind, title, role = "errors_in_logs", _describe_error(error), _get_error_role(error)
            evidence = [*_quote_groups(groups)[:5], *traffic_lines[:2]]
            if error.is_onset_observed:
                onset, release = error.onset, self._detector.find_release(error)
        else:
            is_http = snapshot.traffic is not None and "request" in snapshot.traffic.name
            kind = "traffic_drop" if not self._rate else "http_errors" if is_http else "failure_rate"
            title, role = traffic_lines[0], Role.FAILING_REQUESTS if self._rate else Role.SYMPTOM
            evidence = [*traffic_lines[1:], *_quote_groups(groups)] or [title]
        if change and onset is None:
            onset = change.onset
            release = find_release_at_onset(snapshot, onset, 300 if self._rate else ONSET_TOLERANCE_SECONDS)
        next_action, next_arguments = self._get_next_action(error.sample if error else snapshot.traffic)
        fix = signature.fix if signature else _DEFAULT_FIXES[kind]
        if onset and was_release_replaced(snapshot, onset, self._end):
            fix += " The deployment under which it began was replaced, so check that it still occurs."
        return Problem(
            snapshot=snapshot,
            kind=kind,
            title=f"{signature.title}. {title}" if signature else title,
            role=min(role, Role.FAILING_REQUESTS) if self._rate else role,
            evidence=evidence,
            fix=fix,
            next_action=next_action,
            next_arguments=next_arguments,
            onset=onset,
            signature=signature,
            has_failing_requests=self._rate is not None,
            release=release,
        )

    def _build_latent_problem(
        self, kind: str, title: str, error: LogGroup | None, responses: Sequence[str]
    ) -> Problem:
        signature = self._find_signature(error.lines) if error else None
        next_action, next_arguments = self._get_next_action(error.sample if error else self._snapshot.traffic)
        return Problem(
            snapshot=self._snapshot,
            kind=kind,
            title=f"{signature.title}. {title}" if signature else title,
            role=Role.LATENT,
            evidence=[*_quote_groups([error] if error else []), *responses],
            fix=signature.fix if signature else _DEFAULT_FIXES[kind],
            next_action=next_action,
            next_arguments=next_arguments,
            signature=signature,
        )

    def _find_signature(self, lines: Sequence[str]) -> Signature | None:
        signature = find_signature(lines)
        is_unreachable = self._rate is not None and self._rate.breakdown[0][0] in _UNREACHABLE_STATUSES
        return None if signature and signature.needs_failure and not is_unreachable else signature

    def _describe_traffic(self) -> Iterator[str]:
        """A summary, then the most frequent responses."""
        traffic, rate, drop = self._snapshot.traffic, self._rate, self._drop
        if traffic and rate:
            period = f"since {_format_time(rate.onset)}" if rate.onset else "in the last hour"
            yield _describe_rate(rate, traffic.name, period)
        elif traffic and drop:
            yield (
                f"Traffic has dropped: {drop.successes:.0f} successful {traffic.name} since "
                f"{_format_time(drop.onset)}, where about {drop.expected_successes:.0f} are usual"
            )
        if self._change and (breakdown := self._change.breakdown):
            yield from _format_responses([row for row in breakdown[:3] if row[2] >= breakdown[0][2] / 10])

    def _get_next_action(self, source: LogSample | Traffic | None) -> tuple[str, Mapping[str, Any]]:
        plugin = self._snapshot.target.plugin
        if source and source.next_action:
            return source.next_action, source.next_arguments
        if Hook.READ_LOGS in plugin.hooks:
            return "get_app_logs", {"provider": plugin.name}
        return "get_project_context", {}


def _get_error_role(group: LogGroup) -> Role:
    if group.trend == Trend.STEADY or patterns.CLIENT_FAILURE_LOWER.search(group.text.lower()):
        return Role.SYMPTOM
    return Role.FAILING_REQUESTS if is_relayed(group) else Role.ERROR


def _format_responses(breakdown: Sequence[tuple[int, str | None, float]]) -> list[str]:
    return [f"({total:.0f}x) {status} {detail or ''}".strip() for status, detail, total in breakdown]


def _describe_rate(rate: FailureRate, traffic_name: str, period: str) -> str:
    usual = f", against {rate.baseline.rate:.1%} before" if rate.baseline else ""
    counts = f"{rate.current.events:.0f} of {rate.current.exposure:.0f} {traffic_name}"
    if rate.breakdown[0][0] in REDIRECT_STATUSES:
        return f"{counts} were redirected {period}, as in a redirect loop: {rate.current.rate:.0%}{usual}"
    return f"{counts} failed {period}: a failure rate of {rate.current.rate:.0%}{usual}"


def _describe_error(group: LogGroup) -> str:
    began_at = _format_time(group.onset)
    if group.trend == Trend.SURGING:
        return f"An error in {group.source} has surged since {began_at}"
    if group.trend == Trend.NEW and group.is_onset_observed:
        return f"A new error in {group.source} since {began_at}"
    return f"An error in {group.source} since {began_at} or earlier"


def _quote_groups(groups: Sequence[LogGroup]) -> list[str]:
    lines = []
    for index, group in enumerate(groups):
        count = group.count - group.onset_index
        lines += [
            f"({count}x) {group.text}" if count > 1 else group.text,
            *group.lines[1 : 1 if index else 4],
        ]
    return lines


def _format_time(time: float) -> str:
    return f"{iso(time * 1000)[:16]}Z"
