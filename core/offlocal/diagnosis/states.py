"""Turn the states that a provider reports into problems, with the cause quoted from their logs."""

import re
from collections.abc import Iterator, Sequence

from offlocal.diagnosis.causes import find_cause_lines
from offlocal.diagnosis.lines import rate_specificity, strip_prefix
from offlocal.diagnosis.problem import Problem, Role
from offlocal.diagnosis.releases import find_release_at_onset
from offlocal.diagnosis.signatures import find_signature
from offlocal.environments.snapshot import ResourceSnapshot
from offlocal.plugin import Finding, Weight
from offlocal.redaction import Redactor
from offlocal.responses.logs import parse_timestamp

_HEALTH_CHECK = re.compile(r"health.?check", re.IGNORECASE)
_LIVE_ROLES = {Weight.CAUSE: Role.CAUSE, Weight.FAILURE: Role.OUTAGE, Weight.SYMPTOM: Role.SYMPTOM}


def list_state_problems(snapshot: ResourceSnapshot, redactor: Redactor) -> Iterator[Problem]:
    for finding in snapshot.health.findings if snapshot.health else ():
        log_lines = redactor.lines([line.message for line in finding.log])
        cause_lines = find_cause_lines(log_lines)
        facts = redactor.lines(list(finding.evidence))
        evidence = [*cause_lines, *facts]
        if _HEALTH_CHECK.search("\n".join(facts)) and (address := _find_listen_address(log_lines)):
            evidence.insert(min(len(cause_lines), 2), address)
        evidence = list(dict.fromkeys(evidence))
        signature = find_signature(evidence)
        role = _get_role(snapshot, finding)
        # An address explains a failed health check only if the app reported no error.
        if signature and signature.needs_failure:
            is_unexplained = _HEALTH_CHECK.search("\n".join(facts)) and not any(
                map(rate_specificity, cause_lines)
            )
            signature = signature if is_unexplained else None
        started_at = parse_timestamp(finding.started_at)
        onset = started_at.timestamp() if started_at else None
        yield Problem(
            snapshot=snapshot,
            kind=finding.kind,
            title=redactor.text(finding.title),
            role=role,
            evidence=evidence,
            fix=_describe_fix(snapshot, finding, signature.fix if signature else None),
            next_action=finding.next_action,
            next_arguments=finding.next_arguments,
            onset=onset,
            signature=signature,
            is_state=True,
            weight=finding.weight,
            release=find_release_at_onset(snapshot, onset) if role == Role.OUTAGE else None,
        )


def _find_listen_address(lines: Sequence[str]) -> str | None:
    for line in reversed(lines[-200:]):
        if (signature := find_signature([line])) and signature.name == "wrong_port":
            return strip_prefix(line).strip()
    return None


def _get_role(snapshot: ResourceSnapshot, finding: Finding) -> Role:
    if finding.weight == Weight.WARNING:
        return Role.WARNING
    if not finding.affects_traffic or snapshot.target.plugin.spec.layer == "source":
        return Role.NOT_SERVING
    return _LIVE_ROLES[finding.weight]


def _describe_fix(snapshot: ResourceSnapshot, finding: Finding, signature_fix: str | None) -> str:
    """A signature in a log says more than the provider's advice for that kind of failure."""
    if fix := (signature_fix or finding.fix) if finding.log else (finding.fix or signature_fix):
        return fix
    if finding.log:
        return "Correct the error in the quoted lines, then run it again."
    return f"Correct what the evidence shows. {snapshot.target.plugin.spec.title} has the details."
