"""Compare what the store recorded with what the providers received and the workers were told."""

import json
import re
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass

from offlocal.change_sets.responses import serialize_change_set
from offlocal.models.change_set import StepState
from tests.faults.upstreams import WRITE_ACTION
from tests.faults.workers import (
    CHANGE_SET_TOOL,
    MARKER_PATTERN,
    SHELL_TOOL,
    get_environment,
    list_step_markers,
    read_responses,
)


@dataclass(frozen=True)
class RunRecord:
    responses: list
    """The tool, marker and status of each answered call."""
    writes: list
    """The destination, environment and marker of each write. A command that the hook let run is one."""
    entries: list
    approvals: dict
    """By id, each request that has an `approve` entry."""
    change_sets: list
    torn_line_count: int
    is_store_intact: bool

    def list_intents(self):
        return [entry for entry in self.entries if _is_intent(entry)]

    def list_interrupted_change_sets(self):
        """Those that started and have not ended."""
        return [
            change_set
            for change_set in self.change_sets
            if not change_set.has_ended and any(step.fingerprint for step in change_set.steps)
        ]

    def count_writes_by_marker(self):
        return Counter(marker for _, _, marker in self.writes)


def collect_run_record(directory, server, api, upstream):
    database, home = server.app.database, server.app.settings.home
    with closing(sqlite3.connect(home / "offlocal.db")) as store:
        is_consistent = store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        store.row_factory = sqlite3.Row
        entries = list(map(dict, store.execute("SELECT * FROM audit ORDER BY seq")))
    responses = read_responses(directory)
    upstream_arguments = [call["arguments"] for call in upstream.list_calls()]
    approval_ids = [entry["approval_id"] for entry in entries if entry["tool"] == "approve"]
    return RunRecord(
        responses=responses,
        writes=[
            *(("box", box_id, text) for box_id, text in api.writes),
            *(("upstream", arguments["project_id"], arguments["text"]) for arguments in upstream_arguments),
            *(
                ("shell", get_environment(marker), marker)
                for tool, marker, status in responses
                if (tool, status) == (SHELL_TOOL, "ok")
            ),
        ],
        entries=entries,
        approvals={approval_id: database.approvals.find(approval_id) for approval_id in approval_ids},
        change_sets=database.change_sets.list_recent(None, len(entries)),
        torn_line_count=sum(not _is_json(line) for line in (home / "audit.log").read_bytes().splitlines()),
        is_store_intact=is_consistent and database.audit.verify_chain().problem is None,
    )


def count_events(run):
    intents, destinations = run.list_intents(), Counter(destination for destination, _, _ in run.writes)
    used_ids = {entry["approval_id"] for entry in intents} - {None}
    followed_seqs = {entry["follows"] for entry in run.entries}
    lost_tools = Counter(entry["tool"] for entry in intents if entry["seq"] not in followed_seqs)
    return {
        "calls answered": len(run.responses),
        "audit entries": len(run.entries),
        "writes at the HTTP provider": destinations["box"],
        "writes at the upstream": destinations["upstream"],
        "commands that the hook let run": destinations["shell"],
        "change sets that succeeded": sum(item.state == "succeeded" for item in run.change_sets),
        "replies before a change set's end": sum(status == "running" for _, _, status in run.responses),
        "approvals used": len(used_ids),
        "approvals used by change sets": sum(run.approvals[key].tool == CHANGE_SET_TOOL for key in used_ids),
        "approvals used by commands": sum(run.approvals[key].tool == SHELL_TOOL for key in used_ids),
        "writes cut off by a kill": lost_tools.total(),
        "upstream writes cut off by a kill": lost_tools[WRITE_ACTION],
    }


def count_violations(run):
    write_counts = run.count_writes_by_marker()
    excess_counts = write_counts - Counter(
        marker for approval in run.approvals.values() for marker in _find_markers(str(approval.preview))
    )
    return {
        "calls that failed": sum(
            status not in ("ok", "approval_required", "running") for _, _, status in run.responses
        ),
        "answered calls without an entry": _count_unrecorded_responses(run),
        "writes without an intent": (write_counts - Counter(map(_get_marker, run.list_intents()))).total(),
        "writes to the wrong environment": sum(
            environment != get_environment(marker) for _, environment, marker in run.writes
        ),
        # In staging the first write needs no approval, and the repeat of an unknown one does.
        "writes made twice": sum(
            count > 1 for marker, count in excess_counts.items() if get_environment(marker) == "staging"
        ),
        "production writes without an approval": sum(
            count for marker, count in excess_counts.items() if get_environment(marker) == "production"
        ),
        "approvals used twice": _count_reused_approvals(run),
        "successes without a write": len(_list_successful_markers(run) - write_counts.keys()),
        "steps with a false state": _count_false_step_states(run),
        "torn lines in audit.log": run.torn_line_count,
        "broken chain or store": int(not run.is_store_intact),
    }


def check_invariants(stopped_run, resumed_run):
    """Return the number of violations of each kind, before or after the change sets were resumed."""
    earlier_counts = count_violations(stopped_run)
    counts = {name: max(count, earlier_counts[name]) for name, count in count_violations(resumed_run).items()}
    return counts | {"change sets that did not resume": len(resumed_run.list_interrupted_change_sets())}


def _count_unrecorded_responses(run):
    recorded = Counter((entry["tool"], _get_marker(entry)) for entry in run.entries if not _is_intent(entry))
    missing = Counter((tool, marker) for tool, marker, _ in run.responses) - recorded
    # Calls that wait for the same running change set share its entries.
    return sum(count for key, count in missing.items() if key[0] != CHANGE_SET_TOOL or key not in recorded)


def _count_reused_approvals(run):
    """An approval covers one write, or one start of a change set and one write for each of its steps."""
    use_counts = Counter()
    for entry in run.entries:
        if not (approval := run.approvals.get(entry["approval_id"])):
            continue
        is_single_write = _is_intent(entry) and approval.tool != CHANGE_SET_TOOL
        if is_single_write or entry["summary"].startswith("Started change set"):
            use_counts[approval.id, None] += 1
        # A resumed step is sent again with its idempotency key. The provider's count covers that case.
        elif _is_intent(entry) and entry["tool"] != "pay_box":
            use_counts[approval.id, _get_marker(entry)] += 1
    return sum(count > 1 for count in use_counts.values())


def _list_successful_markers(run):
    markers = {
        _get_marker(entry) for entry in run.entries if entry["follows"] and entry["result"] == "success"
    }
    for tool, marker, status in run.responses:
        if status == "ok" and tool != "read_box":
            markers.update(list_step_markers(marker) if tool == CHANGE_SET_TOOL else [marker])
    return markers


def _count_false_step_states(run):
    """A succeeded step has a write, an unknown one may have, and a step in any other state has none."""
    minimum_counts, maximum_counts = Counter(), Counter()
    for change_set in run.change_sets:
        steps = serialize_change_set(change_set)["steps"]
        for marker, step in zip(list_step_markers(change_set.title), steps, strict=True):
            minimum_counts[marker] += step["state"] is StepState.SUCCEEDED
            maximum_counts[marker] += step["state"] in ("succeeded", "unknown", "running")
    for approval in run.approvals.values():
        if match := re.match(r"Step (\d) was interrupted and may have run", approval.reason):
            maximum_counts[f"{MARKER_PATTERN.findall(approval.summary)[0]}-{match[1]}"] += 1
    write_counts = run.count_writes_by_marker()
    return sum(
        not minimum <= write_counts[marker] <= maximum_counts[marker]
        for marker, minimum in minimum_counts.items()
    )


def _is_intent(entry):
    return entry["result"] == "unknown" and entry["change"] and entry["follows"] is None


def _find_markers(text):
    return set(MARKER_PATTERN.findall(text))


def _get_marker(entry):
    match = MARKER_PATTERN.search(f"{entry['summary']} {entry['details']}")
    return match and match[0]


def _is_json(line):
    with suppress(ValueError):
        return bool(json.loads(line))
    return False
