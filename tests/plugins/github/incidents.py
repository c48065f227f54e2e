"""Load the GitHub part of a labelled incident into the sandbox."""

from datetime import timedelta

from offlocal.plugin import now
from offlocal_github.sandbox.state import CommitDetails, Job, Run

BASELINE_COMMIT = {
    "sha": "0a1b2c3d" * 5,
    "message": "Release the shop",
    "minutes_ago": 4325,
    "files": ["README.md"],
}


def load_incident(server, incident):
    section, state = incident.get("github", {}), server.parts["github"].state
    state.commits, state.commit_details, state.branches, state.statuses = {}, {}, {}, {}
    commits = [
        BASELINE_COMMIT,
        *sorted(section.get("commits", []), key=lambda commit: -commit["minutes_ago"]),
    ]
    branch_by_sha = {commit["sha"]: commit.get("branch", "main") for commit in commits}
    for commit in commits:
        sha, branch = commit["sha"], branch_by_sha[commit["sha"]]
        parent = state.branches.get(branch) or state.branches.get("main")
        state.commits[sha], state.branches[branch] = commit["message"], sha
        state.commit_details[sha] = CommitDetails(
            parent, format_age(commit["minutes_ago"]), tuple(commit.get("files", []))
        )
    runs = list(section.get("runs", []))
    tested_shas = {run["commit"] for run in runs if run.get("workflow", "CI") == "CI"}
    runs += [
        {"commit": commit["sha"], "conclusion": "success", "minutes_ago": commit["minutes_ago"]}
        for commit in commits
        if commit["sha"] not in tested_shas
    ]
    state.runs = [
        Run(
            run_id,
            branch_by_sha[run["commit"]],
            run["commit"],
            run["conclusion"],
            run.get("event", "push"),
            workflow=run.get("workflow", "CI"),
            timestamp=format_age(run["minutes_ago"]),
            job=build_job(run),
        )
        for run_id, run in enumerate(sorted(runs, key=lambda run: -run["minutes_ago"]), 7001)
    ][::-1]


def build_job(run):
    step = run.get("step", "Run tests")
    return Job(run.get("job", "test"), step, [f"##[group]Run {step}", "##[endgroup]", *run.get("log", [])])


def format_age(minutes_ago):
    return f"{now() - timedelta(minutes=minutes_ago):%Y-%m-%dT%H:%M:%SZ}"
