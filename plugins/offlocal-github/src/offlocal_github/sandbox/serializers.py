"""The sample repository in the shapes of GitHub's API description."""

import base64
import zlib
from typing import Any

from offlocal.plugin.sandbox import BRANCH, REPOSITORY

from .state import TIMESTAMP, Issue, Run, State

type Json = dict[str, Any]

OWNER, NAME = REPOSITORY.split("/")
API, WEB = f"https://api.github.com/repos/{REPOSITORY}", f"https://github.com/{REPOSITORY}"
MAX_INLINE_BYTES = 2**20

_REPOSITORY_LINKS = """archive assignees blobs branches clone collaborators comments commits compare contents
contributors deployments downloads events forks git git_commits git_refs git_tags hooks issue_comment
issue_events issues keys labels languages merges milestones notifications pulls releases ssh stargazers
statuses subscribers subscription svn tags teams trees"""
_USER_LINKS = (
    "avatar events followers following gists organizations received_events repos starred subscriptions"
)
_COUNT_FIELDS = (
    "forks forks_count network_count size stargazers_count subscribers_count watchers watchers_count"
)


def _fill_fields(names: str, value: Any) -> Json:
    return dict.fromkeys(names.split(), value)


def _build_object(number: int, path: str, links: str = "", /, **fields: Any) -> Json:
    urls = {f"{name}_url": f"{API}{path}/{name}" for name in links.split()}
    return {"id": number, "node_id": f"N{number}", "url": API + path, "html_url": WEB + path} | urls | fields


def _serialize_user(name: str = "acme-developer") -> Json:
    return _build_object(1, "", _USER_LINKS, login=name, type="User", site_admin=False, gravatar_id=None)


def serialize_repository(state: State) -> Json:
    return (
        _build_object(1, "", _REPOSITORY_LINKS, name=NAME, full_name=REPOSITORY, owner=_serialize_user(OWNER))
        | {"private": state.private, "default_branch": BRANCH, "language": "TypeScript", "has_issues": True}
        | {"description": "Contacts and invoices"}
        | _fill_fields(
            "fork archived disabled has_discussions has_downloads has_pages has_projects has_wiki", False
        )
        | _fill_fields("homepage license mirror_url", None)
        | _fill_fields("created_at updated_at pushed_at", TIMESTAMP)
        | _fill_fields("open_issues open_issues_count", len(state.issues))
        | _fill_fields(_COUNT_FIELDS, 0)
    )


def serialize_entry(path: str, content: bytes | None) -> Json:
    """A file, or a directory if `content` is None."""
    url = f"{API}/contents/{path}"
    return (
        {"type": "dir" if content is None else "file", "size": len(content or b""), "sha": "0" * 40}
        | {"name": path.rpartition("/")[2], "path": path, "_links": _fill_fields("self git html", url)}
        | {"download_url": None if content is None else f"{url}?signature=short-lived"}
        | _fill_fields("url git_url html_url", url)
    )


def serialize_file(path: str, content: bytes) -> Json:
    if len(content) > MAX_INLINE_BYTES:
        return serialize_entry(path, content) | {"encoding": "none", "content": ""}
    return serialize_entry(path, content) | {
        "encoding": "base64",
        "content": base64.encodebytes(content).decode(),
    }


def serialize_commit(state: State, sha: str) -> Json:
    git_user = {
        "name": "Acme developer",
        "email": "developer@example.com",
        "date": state.get_details(sha).timestamp,
    }
    details = {
        "message": state.commits[sha],
        "comment_count": 0,
        "url": API,
        "tree": {"sha": sha, "url": API},
    }
    return (
        _build_object(1, f"/commit/{sha}", "comments", sha=sha, parents=[])
        | {"commit": details | _fill_fields("author committer", git_user)}
        | _fill_fields("author committer", _serialize_user())
    )


def serialize_comparison(state: State, base: str, head: str) -> Json:
    before, after = state.get_history(base), state.get_history(head)
    ahead, behind = [sha for sha in after if sha not in before], [sha for sha in before if sha not in after]
    changes = [
        _build_object(1, "", "blob raw contents", sha=after[-1], filename=path, status="modified")
        | {"additions": 1, "deletions": 0, "changes": 1}
        | {"patch": "@@ -2,0 +3 @@\n+export const sql = postgres(process.env.DATABASE_URL);"}
        for path in sorted({path for sha in ahead for path in state.get_details(sha).files})
    ]
    return (
        _build_object(1, "/compare", "permalink diff patch", ahead_by=len(ahead), behind_by=len(behind))
        | {
            "status": "diverged"
            if ahead and behind
            else "ahead"
            if ahead
            else "behind"
            if behind
            else "identical",
            "total_commits": len(ahead),
        }
        | {"commits": [serialize_commit(state, sha) for sha in ahead], "files": changes}
        | _fill_fields("base_commit merge_base_commit", serialize_commit(state, before[-1]))
    )


def serialize_issue(issue: Issue) -> Json:
    path = f"/{'pull' if issue.head else 'issues'}/{issue.number}"
    return (
        _build_object(
            issue.number,
            path,
            "comments events labels repository",
            number=issue.number,
            user=_serialize_user(),
        )
        | {"title": issue.title, "body": issue.body, "labels": issue.labels, "locked": False}
        | {"state": "closed" if issue.merge_commit else "open"}
        | {"comments": len(issue.comments), "author_association": "MEMBER"}
        | _fill_fields("assignee closed_at milestone", None)
        | _fill_fields("created_at updated_at", TIMESTAMP)
        | (
            {"pull_request": _fill_fields("url html_url diff_url patch_url", WEB + path)}
            if issue.head
            else {}
        )
    )


def serialize_pull_request(state: State, issue: Issue) -> Json:
    def serialize_branch(ref: str) -> Json:
        sha = state.branches[ref]
        return {
            "label": f"{OWNER}:{ref}",
            "ref": ref,
            "sha": sha,
            "repo": serialize_repository(state),
            "user": _serialize_user(),
        }

    links = "commits diff issue patch review_comment review_comments statuses"
    relations = "comments commits statuses html issue review_comments review_comment self"
    return (
        serialize_issue(issue)
        | _build_object(
            issue.number, f"/pull/{issue.number}", links, _links=_fill_fields(relations, {"href": API})
        )
        | {
            "head": serialize_branch(issue.head or ""),
            "base": serialize_branch(issue.base),
            "draft": issue.draft,
        }
        | {"mergeable": True, "mergeable_state": "clean", "maintainer_can_modify": False}
        | {"merged": bool(issue.merge_commit), "merge_commit_sha": issue.merge_commit}
        | {"merged_at": TIMESTAMP if issue.merge_commit else None}
        | _fill_fields("auto_merge merged_by", None)
        | _fill_fields("additions changed_files commits", 1)
        | _fill_fields("deletions review_comments", 0)
    )


def serialize_comment(issue: Issue, index: int) -> Json:
    number, body = issue.number * 1000 + index, issue.comments[index]
    fields = _build_object(number, f"/issues/{issue.number}", "issue", body=body, user=_serialize_user())
    return fields | _fill_fields("created_at updated_at", TIMESTAMP)


def serialize_run(state: State, run: Run) -> Json:
    links = "jobs logs check_suite cancel rerun artifacts workflow"
    path = f".github/workflows/{run.workflow.lower().replace(' ', '-')}.yml"
    return (
        _build_object(run.id, f"/actions/runs/{run.id}", links, name=run.workflow, path=path)
        | {
            "workflow_id": zlib.crc32(path.encode()),
            "run_number": run.id - 7000,
            "run_attempt": run.attempt,
            "event": run.event,
        }
        | {"head_branch": run.branch, "head_sha": run.sha, "display_title": state.commits[run.sha]}
        | {"status": "completed", "conclusion": run.conclusion, "head_commit": None, "pull_requests": []}
        | _fill_fields("repository head_repository", serialize_repository(state))
        | _fill_fields("created_at updated_at", run.timestamp)
    )


def serialize_combined_status(state: State, sha: str) -> Json:
    states = state.statuses.get(sha, {})
    statuses = [
        _build_object(
            index, f"/statuses/{sha}", "target avatar", context=context, state=value, description=None
        )
        | _fill_fields("created_at updated_at", TIMESTAMP)
        for index, (context, value) in enumerate(states.items(), 1)
    ]
    if {"failure", "error"} & set(states.values()):
        combined_state = "failure"
    else:
        combined_state = "success" if set(states.values()) == {"success"} else "pending"
    return {
        "state": combined_state,
        "sha": sha,
        "statuses": statuses,
        "repository": serialize_repository(state),
    } | _fill_fields("url commit_url", API)


def serialize_jobs(run: Run) -> list[Json]:
    """Each also holds the fields of its check run."""
    output = _fill_fields("title summary text", None) | {"annotations_count": 0, "annotations_url": API}
    app = _build_object(
        1, "", "external", slug="github-actions", name="GitHub Actions", owner=_serialize_user("github")
    )
    app |= {"description": None, "permissions": {}, "events": []} | _fill_fields(
        "created_at updated_at", TIMESTAMP
    )
    return [
        _build_object(job_id, f"/actions/runs/{run.id}/job/{job_id}", "run check_run details", name=name)
        | {
            "status": "completed",
            "conclusion": conclusion,
            "run_id": run.id,
            "head_sha": run.sha,
            "labels": [],
        }
        | {
            "steps": [
                {
                    "name": run.job.step if run.job else f"Run npm {name}",
                    "number": 1,
                    "status": "completed",
                    "conclusion": conclusion,
                }
            ]
        }
        | {
            "workflow_name": run.workflow,
            "head_branch": run.branch,
            "output": output,
            "app": app,
            "pull_requests": [],
        }
        | _fill_fields(
            "runner_id runner_name runner_group_id runner_group_name external_id check_suite", None
        )
        | _fill_fields("created_at started_at completed_at", run.timestamp)
        for job_id, (name, conclusion) in run.get_jobs().items()
    ]


def serialize_annotations(log: list[str]) -> list[Json]:
    """Actions makes an annotation of each error that a log marks."""
    return [
        {"path": ".github", "annotation_level": "failure", "message": line.removeprefix("##[error]")}
        | {"blob_href": WEB}
        | _fill_fields("start_line end_line", number)
        | _fill_fields("start_column end_column title raw_details", None)
        for number, line in enumerate(log, 1)
        if line.startswith("##[error]")
    ]


def serialize_review_comment(pull: Issue, index: int) -> Json:
    fields = pull.review_comments[index]
    return (
        _build_object(index + 1, f"/pull/{pull.number}", "pull_request", user=_serialize_user(), **fields)
        | {
            "original_commit_id": fields["commit_id"],
            "pull_request_review_id": index + 1,
            "diff_hunk": "@@ -2,0 +3 @@",
        }
        | {"author_association": "MEMBER", "_links": _fill_fields("self html pull_request", {"href": API})}
        | _fill_fields("created_at updated_at", TIMESTAMP)
    )


def serialize_review(pull: Issue, index: int) -> Json:
    """The review in which GitHub wraps a single line comment."""
    return serialize_review_comment(pull, index) | {"state": "COMMENTED", "body": ""}


def serialize_release(number: int, fields: Json) -> Json:
    return (
        _build_object(
            number, f"/releases/{number}", "assets upload tarball zipball", author=_serialize_user()
        )
        | {"name": None, "draft": False, "prerelease": False, "assets": [], **fields}
        | _fill_fields("created_at published_at", TIMESTAMP)
    )
