"""Group runtime log lines by template, and compare each group with its own baseline."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import IntEnum

from offlocal.diagnosis import patterns
from offlocal.diagnosis.causes import find_cause_lines
from offlocal.diagnosis.lines import (
    Specificity,
    find_declared_level,
    find_http_status,
    is_advisory,
    is_scanner_request,
    is_stack_frame,
    is_success,
    is_warning,
    rate_specificity,
)
from offlocal.diagnosis.records import LogRecord, join_records
from offlocal.diagnosis.trends import Coverage, Trend, estimate_trend
from offlocal.plugin import Level, LogSample
from offlocal.redaction import Redactor
from offlocal.responses.logs import parse_timestamp
from offlocal.utils.times import to_datetime

_VARIABLE_TOKEN = re.compile(r"(?<![\w-])[\w-]*?[\d@][\w@.-]*")
_FREE_TEXT = re.compile(r"\"[^\"]*\"|'[^']*'|\([^()]*\)|(?<==)\S+|/\S+")
_WORD = re.compile(r"[A-Za-z]+")
_MAX_RARE_COUNT = 2
# The coarser an outline, the more variants it takes to merge them.
_OUTLINES: tuple[tuple[Callable[[str], str], int], ...] = (
    (lambda template: _FREE_TEXT.sub("#", template), 5),
    (lambda template: " ".join(_WORD.findall(template, 0, 80)[:3]), 25),
    (lambda template: " ".join(_WORD.findall(template, 0, 80)[:1]), 100),
)


class Severity(IntEnum):
    ROUTINE = 0
    NOTABLE = 1
    """A warning whose text reports no failure."""
    SUSPICIOUS = 2
    """Either the level or the text suggests a problem, but not both."""
    ERROR = 3


@dataclass(frozen=True, kw_only=True, eq=False)
class LogGroup:
    """The records of one source that differ only in values such as ids and numbers."""

    source: str
    lines: Sequence[str]
    """The masked lines that state the cause in the newest record, the decisive one first."""
    request: str
    """The method and path that some providers put before the first line, or an empty string."""
    level: Level
    severity: Severity
    specificity: Specificity
    trend: Trend
    times: Sequence[float]
    """Each occurrence in epoch seconds, oldest first."""
    onset_index: int
    """The index in `times` from which it has had its present rate."""
    is_onset_observed: bool
    """False if it may have begun earlier, in a period that no sample covers."""
    is_ongoing: bool
    sample: LogSample

    @property
    def text(self) -> str:
        return self.lines[0]

    @property
    def messages(self) -> list[str]:
        """`lines` without `request`."""
        return [self.text.removeprefix(self.request).lstrip(), *self.lines[1:]]

    @property
    def count(self) -> int:
        return len(self.times)

    @property
    def onset(self) -> float:
        return self.times[self.onset_index]

    @property
    def mean_gap_seconds(self) -> float:
        """The mean time between occurrences since `onset`."""
        return (self.times[-1] - self.onset) / max(self.count - self.onset_index - 1, 1)

    @property
    def first_at(self) -> datetime:
        return datetime.fromtimestamp(self.times[0], UTC)

    @property
    def last_at(self) -> datetime:
        return datetime.fromtimestamp(self.times[-1], UTC)

    @property
    def began_at(self) -> datetime:
        """When it first occurred or, if it is surging, when the surge began."""
        return datetime.fromtimestamp(self.onset, UTC)


@dataclass
class _Occurrences:
    newest: LogRecord
    sample: LogSample
    times: Counter[float] = field(default_factory=Counter)


def group_errors(samples: Sequence[LogSample], redactor: Redactor) -> list[LogGroup]:
    """The errors in `samples`, in the order in which they began."""
    groups = (group for group in group_log_lines(samples, redactor) if group.severity == Severity.ERROR)
    return sorted(groups, key=lambda group: group.began_at)


def group_log_lines(samples: Sequence[LogSample], redactor: Redactor) -> list[LogGroup]:
    """Every kind of line in `samples`. A line that is in several samples of a source counts once."""
    samples_by_source = defaultdict(list)
    for sample in samples:
        samples_by_source[sample.source].append(sample)
    groups = []
    for source_samples in samples_by_source.values():
        groups += _discount_stderr(list(_group_source(source_samples, redactor)))
    return groups


def build_template(text: str) -> str:
    """`text` without the values that vary between occurrences. A request keeps its class of status."""
    return f"{(find_http_status(text) or 0) // 100}{_VARIABLE_TOKEN.sub('#', text)}"


def _group_source(samples: Sequence[LogSample], redactor: Redactor) -> Iterator[LogGroup]:
    intervals = [
        (to_datetime(sample.start).timestamp(), to_datetime(sample.end).timestamp()) for sample in samples
    ]
    end = max(interval_end for _, interval_end in intervals)
    error_coverage = Coverage(intervals)
    # A sample with no line below `warn` may have been filtered by level, so it is no baseline for those.
    info_coverage = Coverage(
        interval
        for interval, sample in zip(intervals, samples, strict=True)
        if any(line.level in ("debug", "info") for line in sample.lines)
    )
    for occurrences in _merge_variants(_collect_occurrences(samples, redactor)):
        record, times = occurrences.newest, sorted(occurrences.times.elements())
        lines = _select_lines(record)
        coverage = error_coverage if record.level in ("warn", "error") else info_coverage
        estimate = estimate_trend(times, coverage, end)
        specificity = max(map(rate_specificity, lines))
        yield LogGroup(
            source=occurrences.sample.source,
            lines=[record.request + lines[0], *lines[1:]],
            request=record.request.strip(),
            level=record.level,
            severity=_rate_severity(record, lines[0], specificity),
            specificity=specificity,
            trend=estimate.trend,
            times=times,
            onset_index=estimate.onset_index,
            is_onset_observed=estimate.is_onset_observed,
            is_ongoing=estimate.is_ongoing,
            sample=occurrences.sample,
        )


def _discount_stderr(groups: list[LogGroup]) -> list[LogGroup]:
    """If routine lines have the level `error`, the app logs to stderr, and the level says nothing."""
    stderr_groups = (group for group in groups if group.level == "error" and not is_advisory(group.text))
    if all(group.severity for group in stderr_groups):
        return groups
    return [
        replace(group, severity=Severity.NOTABLE)
        if group.severity == Severity.SUSPICIOUS
        and not group.specificity
        and not find_http_status(group.text)
        else group
        for group in groups
    ]


def _collect_occurrences(samples: Sequence[LogSample], redactor: Redactor) -> dict[str, _Occurrences]:
    by_template: dict[str, _Occurrences] = {}
    for sample in samples:
        messages = redactor.lines([line.message for line in sample.lines])
        end = to_datetime(sample.end)
        rows = [
            ((parse_timestamp(line.timestamp) or end).timestamp(), line.level, message)
            for line, message in zip(sample.lines, messages, strict=True)
        ]
        times_by_template = defaultdict(list)
        for record in join_records(rows):
            template = build_template(_get_identifying_text(record))
            times_by_template[template].append(record.time)
            occurrences = by_template.get(template)
            if occurrences is None:
                by_template[template] = _Occurrences(record, sample)
            elif record.time > occurrences.newest.time:
                occurrences.newest = record
        for template, times in times_by_template.items():
            by_template[template].times |= Counter(times)
    return by_template


def _get_identifying_text(record: LogRecord) -> str:
    """The first line and, of a trace, the last message too: many errors can share one heading."""
    if len(record.lines) == 1:
        return record.lines[0]
    last = next((line for line in reversed(record.lines[1:]) if line[0] not in " \t})]"), "")
    return f"{record.lines[0]}\n{last}"


def _merge_variants(by_template: dict[str, _Occurrences]) -> list[_Occurrences]:
    """Many rare templates that differ only in free text, such as user names, are one."""
    frequent, rare = [], {}
    for template, occurrences in by_template.items():
        if occurrences.times.total() > _MAX_RARE_COUNT:
            frequent.append(occurrences)
        else:
            rare[template] = occurrences
    for build_outline, min_variants in _OUTLINES:
        templates_by_outline = defaultdict(list)
        for template, occurrences in rare.items():
            templates_by_outline[occurrences.newest.level, build_outline(template)].append(template)
        for templates in templates_by_outline.values():
            if len(templates) >= min_variants:
                variants = [rare.pop(template) for template in templates]
                newest = max(variants, key=lambda variant: variant.newest.time)
                times = Counter(time for variant in variants for time in variant.times.elements())
                frequent.append(_Occurrences(newest.newest, newest.sample, times))
    return [*frequent, *rare.values()]


def _select_lines(record: LogRecord) -> list[str]:
    head = record.lines[0].strip()
    if len(record.lines) == 1:
        return [head]
    lines = find_cause_lines(record.lines) or [head]
    is_informative = not is_stack_frame(head) and rate_specificity(head) != Specificity.GENERIC
    return [*lines[:3], head] if is_informative and head not in lines else lines


def _rate_severity(record: LogRecord, text: str, specificity: Specificity) -> Severity:
    declared_level = record.declared_level or find_declared_level(record.lines[0])
    level, status, lowercase = declared_level or record.level, find_http_status(text), text.lower()
    is_labelled_error = specificity == Specificity.EXPLICIT and not is_warning(text)
    has_failed = is_labelled_error or bool(patterns.OPERATION_FAILED_LOWER.search(lowercase))
    is_scan = is_scanner_request(record.request) or (
        is_scanner_request(text) and patterns.NOT_FOUND_LOWER.search(lowercase) and "ENOENT" not in text
    )
    if level == "debug" or is_scan or (is_advisory(text) and not has_failed):
        return Severity.ROUTINE
    if status and not has_failed:
        is_outbound_failure = status >= 400 and " http" in text
        return Severity.SUSPICIOUS if status >= 500 or is_outbound_failure else Severity.ROUTINE
    if is_labelled_error:
        return Severity.ERROR
    if (level == "warn" or is_warning(text)) and not has_failed and patterns.ADVICE_LOWER.search(lowercase):
        return Severity.NOTABLE
    if level == "error" and (specificity or declared_level):
        return Severity.ERROR
    if specificity:
        return Severity.SUSPICIOUS
    if level == "info" or is_success(text) or patterns.ROUTINE_LOWER.search(lowercase):
        return Severity.ROUTINE
    return Severity.SUSPICIOUS if level == "error" and not is_warning(text) else Severity.NOTABLE
