"""The effect of one part of a statement. A reason names keywords and objects, never a value."""

from typing import Literal, NamedTuple

from offlocal.sql.names import QualifiedName

type Label = Literal["read", "write", "destructive"]
SEVERITY: dict[Label, int] = {"read": 0, "write": 1, "destructive": 2}


class Finding(NamedTuple):
    label: Label
    reason: str
    needs_approval: bool = False
    # The statement deletes, drops or overwrites something, as opposed to being unsafe or opaque.
    is_data_loss: bool = False
    # A planner may call functions, so these count even under EXPLAIN without ANALYZE.
    from_call: bool = False
    # The function, if it is not built in, whose body decides what the call does.
    callee: QualifiedName | None = None
    # The code is only stored, in a function or a trigger, and does not run now.
    is_deferred: bool = False


def report_write(reason: str) -> Finding:
    return Finding("write", reason)


def report_approval(reason: str) -> Finding:
    return Finding("write", reason, needs_approval=True)


def report_destructive(reason: str) -> Finding:
    return Finding("destructive", reason)


def report_data_loss(reason: str) -> Finding:
    return Finding("destructive", reason, is_data_loss=True)


def defer_finding(finding: Finding) -> Finding:
    """Convert a finding in code that is stored but not run: storing destructive code needs approval."""
    needs_approval = finding.needs_approval or finding.label == "destructive"
    return finding._replace(
        label="write", needs_approval=needs_approval, is_data_loss=False, is_deferred=True
    )


def locate_finding(finding: Finding, function: QualifiedName) -> Finding:
    """Name the function whose body has the finding."""
    return finding._replace(reason=f"In the body of {function.describe_function()}: {finding.reason}")
