"""Decide which groups of a mapping's log lines are abnormal. Times are epoch seconds."""

from collections.abc import Sequence
from typing import Any

from offlocal.diagnosis import patterns
from offlocal.diagnosis.errors import LogGroup, Severity
from offlocal.diagnosis.lines import Specificity, is_advisory
from offlocal.diagnosis.releases import find_release_at_onset, get_creation_time, was_release_replaced
from offlocal.diagnosis.signatures import Signature, find_signature
from offlocal.diagnosis.trends import Trend
from offlocal.environments.snapshot import ResourceSnapshot
from offlocal.plugin import Release

RECENT_SECONDS = 3600
ONSET_TOLERANCE_SECONDS = 15 * 60
# Occurrences that make a finding with no other evidence. A signature or a deployment corroborates.
_MIN_ERRORS, _MIN_CORROBORATED_ERRORS, _MIN_SUSPICIOUS_LINES = 5, 3, 10
_MIN_SHARE_WITHOUT_BASELINE = 0.2
_MIN_PERIODIC_LINES = 20
_MAX_OVERLAP_SECONDS = 5 * 60
# What began in the first third of the period, and at least this long ago, is part of the baseline.
_MIN_BASELINE_AGE_SECONDS = 16 * 3600


class AnomalyDetector:
    def __init__(
        self, snapshot: ResourceSnapshot, groups: Sequence[LogGroup], since: float, end: float
    ) -> None:
        self._snapshot, self._end = snapshot, end
        self._baseline_end = end - max(_MIN_BASELINE_AGE_SECONDS, (end - since) * 2 / 3)
        self._stopped_groups = [
            group
            for group in groups
            if not group.severity and group.count >= _MIN_PERIODIC_LINES and not group.is_ongoing
        ]

    def is_part_of_baseline(self, onset: float) -> bool:
        return onset < self._baseline_end and not find_release_at_onset(self._snapshot, onset)

    def is_abnormal(self, group: LogGroup) -> bool:
        if group.severity < Severity.SUSPICIOUS:
            return False
        count = len(set(group.times[group.onset_index :]))
        if count < _MIN_CORROBORATED_ERRORS or not group.is_ongoing:
            return self._ended_routine_work(group)
        if self._was_replaced(group):
            return False
        release = self.find_release(group)
        if group.trend == Trend.STEADY or self.is_part_of_baseline(group.onset):
            signature = find_cause_signature(group) if count >= _MIN_SUSPICIOUS_LINES else None
            return bool((release and group.is_onset_observed) or (signature and signature.is_never_routine))
        is_corroborated = bool(release or find_cause_signature(group))
        is_rare = group.count < _MIN_SHARE_WITHOUT_BASELINE * len(group.sample.lines)
        if group.trend == Trend.UNKNOWN and group.level == "info" and is_rare and not is_corroborated:
            return False
        if group.severity == Severity.SUSPICIOUS:
            return count >= (_MIN_ERRORS if is_corroborated else _MIN_SUSPICIOUS_LINES)
        is_specific = group.specificity == Specificity.EXPLICIT and not is_relayed(group)
        return is_corroborated or count >= _MIN_ERRORS or (is_specific and group.trend == Trend.NEW)

    def is_current_crash(self, group: LogGroup) -> bool:
        """Whether the serving release's process died recently or keeps dying, however rarely."""
        is_recurring = group.count >= _MIN_CORROBORATED_ERRORS and group.is_ongoing
        if not (is_recurring or self._end - group.times[-1] <= RECENT_SECONDS):
            return False
        release = self._snapshot.serving_release
        created_at = (get_creation_time(release) if release else None) or 0
        # The previous release's process may be killed while a deployment replaces it.
        return (
            group.times[-1] > created_at + _MAX_OVERLAP_SECONDS
            and any(patterns.PROCESS_CRASH.search(line) for line in group.messages)
            and not was_release_replaced(self._snapshot, group.onset, group.times[-1])
        )

    def is_reportable_error(self, group: LogGroup) -> bool:
        """For `Health.errors`, which a provider has already selected and often deduplicated."""
        is_recent = self._end - group.times[-1] <= RECENT_SECONDS or group.is_ongoing
        is_current = self._snapshot.target.plugin.is_local or (is_recent and group.trend != Trend.STEADY)
        return is_current and (group.severity == Severity.ERROR or not is_advisory(group.text))

    def find_release(self, group: LogGroup) -> Release | None:
        """The current release, if `group` began with it."""
        slack_seconds = min(group.mean_gap_seconds, RECENT_SECONDS)
        release = find_release_at_onset(self._snapshot, group.onset, slack_seconds)
        if release is None or group.onset < (get_creation_time(release) or 0) - 60:
            return None
        return release

    def rank_group(self, group: LogGroup, failure_onset: float | None) -> tuple[Any, ...]:
        """A sort key that puts the most probable cause first. Requests have failed since `failure_onset`."""
        recent_count = sum(time >= self._end - RECENT_SECONDS for time in group.times)
        return (
            self.is_unrelated(group, failure_onset),
            is_relayed(group),
            find_cause_signature(group) is None,
            -group.severity,
            # Errors of similar frequency are ordered by onset, since the cause comes first.
            -(recent_count.bit_length() // 3),
            group.onset // 60,
            -group.specificity,
        )

    def is_unrelated(self, group: LogGroup, failure_onset: float | None) -> bool:
        """Whether `group` ran for a long time without making requests fail."""
        if failure_onset is None or not (group.is_onset_observed or group.trend == Trend.STEADY):
            return False
        return failure_onset - group.onset > max(RECENT_SECONDS, self._end - failure_onset)

    def _ended_routine_work(self, group: LogGroup) -> bool:
        """Whether a periodic line, such as a worker's progress, stopped for good at this error."""
        if group.trend == Trend.STEADY or group.specificity < Specificity.IMPLIED:
            return False
        release = self._snapshot.serving_release
        created_at = (get_creation_time(release) if release else None) or 0
        return created_at < group.times[0] - ONSET_TOLERANCE_SECONDS and any(
            -60 <= group.times[0] - stopped.times[-1] <= 2 * stopped.mean_gap_seconds + 60
            and stopped.times[-1] - stopped.times[0] > self._end - stopped.times[-1]
            for stopped in self._stopped_groups
        )

    def _was_replaced(self, group: LogGroup) -> bool:
        """Whether a deployment or a rollback was followed by no occurrence for long enough to expect more."""
        silence_seconds = self._end - group.times[-1]
        return silence_seconds > max(3 * group.mean_gap_seconds, 60) and was_release_replaced(
            self._snapshot, group.onset, group.times[-1]
        )


def find_cause_signature(group: LogGroup) -> Signature | None:
    signature = find_signature(group.lines)
    return None if signature is None or signature.is_symptom or signature.needs_failure else signature


def is_relayed(group: LogGroup) -> bool:
    """Whether the error says only that something else failed."""
    if find_cause_signature(group):
        return False
    is_vague = group.specificity == Specificity.GENERIC or bool(patterns.ACCESS_LOG.search(group.text))
    return is_vague or bool(patterns.RELAYED_FAILURE_LOWER.search(group.text.lower()))
