"""A short run of killed workers. Corrupted copies of its record show that each invariant can fail."""

from dataclasses import replace

from offlocal.models.change_set import StepState
from tests.faults.concurrency import run_concurrent_workers
from tests.faults.invariants import check_invariants, count_events, count_violations


def duplicate_writes(run):
    return replace(run, writes=run.writes * 3)


def remove_writes(run):
    return replace(run, writes=[])


def redirect_writes(run):
    return replace(run, writes=[(destination, "production", marker) for destination, _, marker in run.writes])


def duplicate_entries(run):
    return replace(run, entries=run.entries * 2)


def remove_entries(run):
    return replace(run, entries=[])


def remove_approvals(run):
    return replace(run, approvals={})


def reset_step_states(run):
    change_sets = [
        replace(change_set, steps=[replace(step, state=StepState.PENDING) for step in change_set.steps])
        for change_set in run.change_sets
    ]
    return replace(run, change_sets=change_sets)


OPTIONAL_EVENTS = (
    "writes cut off by a kill",
    "upstream writes cut off by a kill",
    "replies before a change set's end",
)
CORRUPTIONS = {
    "answered calls without an entry": remove_entries,
    "writes without an intent": duplicate_writes,
    "writes to the wrong environment": redirect_writes,
    "writes made twice": duplicate_writes,
    "production writes without an approval": remove_approvals,
    "approvals used twice": duplicate_entries,
    "successes without a write": remove_writes,
    "steps with a false state": reset_step_states,
}


# One test, so that parallel test processes do not each repeat the run.
def test_killed_processes_violate_no_invariant(tmp_path):
    stopped_run, run = run_concurrent_workers(tmp_path, process_count=3, call_count=150, kill_count=5, seed=1)
    violation_counts, event_counts = check_invariants(stopped_run, run), count_events(run)
    assert not any(violation_counts.values()), violation_counts
    assert all(count for name, count in event_counts.items() if name not in OPTIONAL_EVENTS), event_counts
    for name, corrupt_record in CORRUPTIONS.items():
        assert count_violations(corrupt_record(run))[name], name
