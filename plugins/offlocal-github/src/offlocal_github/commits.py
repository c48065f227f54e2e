"""Commit history and comparisons."""

from dataclasses import asdict
from datetime import datetime

from offlocal.plugin import Commit, Cursor, Event, Limit, OfflocalError, Since, iso, pick, present, quoted

from .api import (
    GitHubCall,
    Json,
    get_configured_branch,
    get_json,
    get_page,
    provider,
    read_optional,
    resolve_branch,
)
from .arguments import Ref, RepoPath
from .truncation import get_first_line

_MAX_COMPARED_FILES = 300
_MAX_EVENT_PAGES = 3


@provider.action(
    capability="read", listed=False, untrusted=True, keywords="git log history recent changes who changed"
)
async def list_github_commits(
    call: GitHubCall,
    ref: Ref | None = None,
    path: RepoPath | None = None,
    since: Since | None = None,
    limit: Limit = 20,
    cursor: Cursor | None = None,
) -> Json:
    """Commits of a branch, newest first; with path, only those that touch it."""
    ref, since_timestamp = ref or get_configured_branch(call), since and _format_timestamp(since)
    page = await get_page(
        call, "/commits", limit=limit, cursor=cursor, sha=ref, path=path or None, since=since_timestamp
    )
    return {"commits": [summarize_commit(call, commit) for commit in page.data]} | page.build_reply(ref=ref)


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="diff patch what changed between branches tags releases changed files",
    narrow="Give one directory or file as path, or a smaller limit.",
)
async def compare_github_commits(
    call: GitHubCall,
    base: Ref,
    head: Ref | None = None,
    path: RepoPath | None = None,
    limit: Limit = 20,
    cursor: Cursor | None = None,
) -> Json:
    """The commits and files that head adds to base; with path, a file's diff or a directory's changes."""
    commit_range = f"{base}...{head or await resolve_branch(call)}"
    if path:
        return _get_path_diff(await get_json(call, "/compare/{}", commit_range, page=1, per_page=1), path)
    page = await get_page(call, "/compare/{}", commit_range, limit=limit, cursor=cursor)
    files = page.data.get("files") or []
    return pick(page.data, "status", "ahead_by", "behind_by") | page.build_reply(
        commits=[summarize_commit(call, commit) for commit in page.data["commits"]],
        files=[_summarize_file_change(file) for file in files],
        limitation=_describe_file_limit(files),
    )


@provider.commits
async def list_commits_between(call: GitHubCall, base: str, head: str) -> list[Commit]:
    comparison = await get_json(call, "/compare/{}", f"{base}...{head}")
    return [_parse_commit(call, commit) for commit in comparison["commits"]]


@provider.branch_head
async def read_branch_head(call: GitHubCall, branch: str) -> str:
    page = await get_page(call, "/commits", limit=1, cursor=None, sha=branch)
    return str(page.data[0]["sha"])


@provider.events
async def list_events(call: GitHubCall, since: datetime) -> list[Event]:
    """Return the branch's newest commits, oldest first, dated by their committer."""
    commits: list[Json] = []
    cursor = None
    filters = {"sha": get_configured_branch(call), "since": _format_timestamp(since)}
    for _ in range(_MAX_EVENT_PAGES):
        page = await get_page(call, "/commits", limit=100, cursor=cursor, **filters)
        commits += [summarize_commit(call, commit) for commit in page.data]
        if not (cursor := page.next_cursor):
            break
    events = [
        Event(commit["date"], "commit", f"{commit['sha'][:7]} {commit['message']}", commit.get("author"))
        for commit in reversed(commits)
        if "date" in commit
    ]
    if cursor and events:
        events.insert(0, Event(events[0].timestamp, "commit", "Earlier commits of the period were not read"))
    return events


def _format_timestamp(time: datetime) -> str:
    return iso(time)[:19] + "Z"


async def read_head_commit(call: GitHubCall, ref: str) -> Json:
    """Summarize the commit at `ref` for a preview, or state that it is unreadable."""
    commits = await read_optional(get_json(call, "/commits", sha=ref, per_page=1))
    if commits is None:
        return {"unknown": f"GitHub does not show the commit of {ref}; any commit there will be used."}
    if not commits:
        raise OfflocalError(f"{quoted(ref)} has no commit.", "Push the branch first.")
    return summarize_commit(call, commits[0])


def summarize_commit(call: GitHubCall, commit: Json) -> Json:
    committer = commit["commit"].get("committer") or commit["commit"].get("author") or {}
    return present(asdict(_parse_commit(call, commit)) | {"date": committer.get("date")})


def _parse_commit(call: GitHubCall, commit: Json) -> Commit:
    details = commit["commit"]
    author = (commit.get("author") or {}).get("login") or (details.get("author") or {}).get("name")
    return Commit(sha=commit["sha"], message=get_first_line(call, details["message"]), author=author)


def _summarize_file_change(file: Json) -> Json:
    return {"path": file["filename"]} | pick(file, "status", "additions", "deletions", "previous_filename")


def _get_path_diff(comparison: Json, path: str) -> Json:
    files = comparison.get("files") or []
    for file in files:
        if file["filename"] == path:
            no_patch = {"limitation": "GitHub gives no diff for a binary, very large or only renamed file."}
            return _summarize_file_change(file) | (pick(file, "patch") or no_patch)
    if directory_changes := [
        _summarize_file_change(file) for file in files if file["filename"].startswith(f"{path}/")
    ]:
        return present({"files": directory_changes, "limitation": _describe_file_limit(files)})
    raise OfflocalError(
        f"{quoted(path)} is not among the changed files that GitHub lists.", "Leave out path to see them."
    )


def _describe_file_limit(files: list[Json]) -> str | None:
    return (
        f"GitHub lists {_MAX_COMPARED_FILES} changed files at most."
        if len(files) >= _MAX_COMPARED_FILES
        else None
    )
