"""The sample repository."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from offlocal.plugin.sandbox import BRANCH, GOOD_COMMIT, NEW_COMMIT

FEATURE_BRANCH = "feature/export"
FEATURE_COMMIT = "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35"
JOBS = ("lint", "test", "deploy")
TIMESTAMP = "2026-01-12T09:30:00Z"

_SETUP_LINES = ["Current runner version: '2.328.0'", "##[group]Run actions/checkout@v5", "##[endgroup]"]
_TEST_STEP_LINES = ["##[group]Run npm test", "npm test", "##[endgroup]", "PASS src/contacts.test.ts"]
_FAILURE_LINES = [
    "FAIL src/invoices.test.ts > totals include tax",
    "AssertionError: expected 100 to be 120",
    "    at src/invoices.test.ts:14:27",
    "Tests: 1 failed, 41 passed",
    "##[error]Process completed with exit code 1.",
]
_CLEANUP_LINES = ["Post job cleanup.", "Cleaning up orphan processes"]


@dataclass(frozen=True)
class CommitDetails:
    parent: str | None = None
    """The default is the preceding commit of `State.commits`."""
    timestamp: str = TIMESTAMP
    files: tuple[str, ...] = ("src/db.ts",)


@dataclass(frozen=True)
class Job:
    name: str
    step: str
    log: list[str]


@dataclass
class Run:
    id: int
    branch: str
    sha: str
    conclusion: str
    event: str = "push"
    attempt: int = 1
    workflow: str = "CI"
    timestamp: str = TIMESTAMP
    job: Job | None = None
    """The run's only job, in place of the three sample jobs."""

    def get_jobs(self) -> dict[int, tuple[str, str]]:
        """Each job's name and conclusion, by id."""
        if self.job:
            return {self.id * 10: (self.job.name, self.conclusion)}
        conclusions = ("success", "failure", "skipped") if self.conclusion == "failure" else ("success",) * 3
        return dict(enumerate(zip(JOBS, conclusions, strict=True), self.id * 10))


@dataclass
class Issue:
    """An issue, or with `head` a pull request."""

    number: int
    title: str
    body: str | None = None
    labels: list[str] = field(default_factory=list)
    head: str | None = None
    base: str = BRANCH
    draft: bool = False
    comments: list[str] = field(default_factory=list)
    review_comments: list[dict[str, Any]] = field(default_factory=list)
    merge_commit: str | None = None


class State:
    def __init__(self) -> None:
        self.private = True
        self.has_fine_grained_token = True
        """GitHub offers fine-grained tokens no permission for check runs."""
        self.statuses: dict[str, dict[str, str]] = {NEW_COMMIT: {"Vercel": "success"}}
        """The state of each commit status, by commit and context."""
        self.files = {
            "README.md": b"# Acme CRM\n\nContacts and invoices. Set DATABASE_URL, then run `npm start`.\n",
            "package.json": b'{"name": "acme-crm", "scripts": {"test": "vitest run"}}\n',
            "src/db.ts": b'import postgres from "postgres";\n\n'
            b"export const sql = postgres(process.env.DATABASE_URL);\n",
        }
        self.commits = {
            GOOD_COMMIT: "Add the contact list",
            NEW_COMMIT: "Store invoices in the database",
            FEATURE_COMMIT: "Export contacts as CSV",
        }
        """The message of each commit, oldest first."""
        self.commit_details: dict[str, CommitDetails] = {}
        self.branches = {BRANCH: NEW_COMMIT, FEATURE_BRANCH: FEATURE_COMMIT}
        self.tags: dict[str, str] = {}
        self.releases: list[dict[str, Any]] = []
        self.issues = [Issue(1, "Search ignores accents", "Searching for cafe does not find café.", ["bug"])]
        self.runs: list[Run] = []
        self.add_run(BRANCH, GOOD_COMMIT, "success")
        self.add_run(BRANCH, NEW_COMMIT, "success")
        self.add_run(FEATURE_BRANCH, FEATURE_COMMIT, "failure")

    def add_run(self, branch: str, sha: str, conclusion: str, event: str = "push") -> Run:
        self.runs.insert(0, Run(7001 + len(self.runs), branch, sha, conclusion, event))
        return self.runs[0]

    def add_failed_run(self) -> None:
        self.add_run(BRANCH, NEW_COMMIT, "failure")

    def get_history(self, ref: str) -> list[str]:
        """The commits up to `ref`, oldest first. Like every lookup here, it may raise LookupError."""
        if ref.startswith("refs/tags/"):
            ref = self.tags[ref.removeprefix("refs/tags/")]
        ref, shas = ref.removeprefix("refs/heads/"), list(self.commits)
        index_by_sha = {name: index for index, sha in enumerate(shas) for name in (sha, sha[:7])}
        history = [shas[index_by_sha[self.branches.get(ref, ref)]]]
        while index := index_by_sha[history[-1]]:
            history.append(self.get_details(history[-1]).parent or shas[index - 1])
        return history[::-1]

    def merge_pull_request(self, pull: Issue) -> str:
        head_sha = self.branches[pull.head or ""]
        sha = hashlib.sha256(f"{self.branches[pull.base]} {head_sha}".encode()).hexdigest()[:40]
        self.commits[sha] = f"Merge pull request #{pull.number}"
        self.commit_details[sha] = CommitDetails(
            self.branches[pull.base], files=self.get_details(head_sha).files
        )
        self.branches[pull.base] = pull.merge_commit = sha
        return sha

    def get_details(self, sha: str) -> CommitDetails:
        return self.commit_details.get(sha, CommitDetails())

    def get_run(self, run_id: int) -> Run:
        return {run.id: run for run in self.runs}[run_id]

    def get_issue(self, number: int) -> Issue:
        return {issue.number: issue for issue in self.issues}[number]

    def get_log(self, job_id: int) -> list[str]:
        run = self.get_run(job_id // 10)
        _, conclusion = run.get_jobs()[job_id]
        if run.job:
            return [*_SETUP_LINES, *run.job.log, *_CLEANUP_LINES]
        return [
            *_SETUP_LINES,
            *_TEST_STEP_LINES,
            *(_FAILURE_LINES if conclusion == "failure" else []),
            *_CLEANUP_LINES,
        ]
