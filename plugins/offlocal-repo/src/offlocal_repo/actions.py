"""The tools. Each implementation is imported on first use and runs in a worker thread."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from anyio.to_thread import run_sync
from pydantic import BeforeValidator, Field

from offlocal.plugin import Call, Cursor, Plan, Provider, offset_of
from offlocal_repo.repository import RepoResource, Repository
from offlocal_repo.settings import is_enabled, require_mode
lazy from offlocal_repo.commands import plan_test
lazy from offlocal_repo.diff import get_diff_page
lazy from offlocal_repo.files import list_files, read_file
lazy from offlocal_repo.patching import plan_patch
lazy from offlocal_repo.search import search_code
lazy from offlocal_repo.status import get_status_page, summarize_repository

provider = Provider("repo", title="Local repository", resource=RepoResource, local=is_enabled)

RepoCall = Call[RepoResource]
RelativePath = Annotated[str, Field(max_length=1024)]
PositiveInt = Annotated[int, Field(ge=1)]
GlobList = Annotated[
    list[Annotated[str, Field(max_length=200)]],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(description="Globs such as *.py or src/**"),
]
CommandKey = Literal["python_pytest", "go_test", "node_test", "node_lint", "maven_test", "gradle_test"]


@provider.describe
async def describe_repository(call: RepoCall) -> dict[str, Any]:
    return await _run_in_repository(call, summarize_repository)


@provider.action(capability="read", keywords="ls tree folder directory find glob")
async def repo_list_files(
    call: RepoCall,
    path: RelativePath = ".",
    limit: PositiveInt = 200,
    include: GlobList | None = None,
    exclude: GlobList | None = None,
    cursor: RelativePath = "",
) -> dict[str, Any]:
    """List the local repository's files under a directory, except ignored and sensitive ones."""
    return await _run_in_repository(call, list_files, path, limit, include, exclude, cursor)


@provider.action(capability="read", untrusted=True, keywords="cat open source", narrow="Ask for fewer lines.")
async def repo_read_file(
    call: RepoCall, path: RelativePath, start_line: PositiveInt = 1, end_line: PositiveInt | None = None
) -> dict[str, Any]:
    """Read a text file of the local repository, or a range of its lines. The path is relative."""
    return await _run_in_repository(call, read_file, path, start_line, end_line)


@provider.action(capability="read", untrusted=True, keywords="grep find text usages source")
async def repo_search_code(
    call: RepoCall,
    query: Annotated[str, Field(min_length=1, max_length=1000)],
    limit: PositiveInt | None = None,
    include: GlobList | None = None,
    exclude: GlobList | None = None,
    cursor: Cursor = "",
) -> dict[str, Any]:
    """Find a fixed, case-sensitive string in the local repository."""
    return await _run_in_repository(call, search_code, query, limit, include, exclude, offset_of(cursor))


@provider.action(capability="read", keywords="branch modified untracked dirty working tree")
async def repo_git_status(call: RepoCall, cursor: Cursor = "") -> dict[str, Any]:
    """The local repository's branch and changed files."""
    return await _run_in_repository(call, get_status_page, offset_of(cursor))


@provider.action(capability="read", untrusted=True, keywords="uncommitted changes", narrow="Give a path.")
async def repo_git_diff(
    call: RepoCall,
    staged: bool = False,
    max_bytes: PositiveInt | None = None,
    path: RelativePath = ".",
    cursor: Cursor = "",
) -> dict[str, Any]:
    """Unstaged or staged changes to the local repository's tracked files."""
    return await _run_in_repository(call, get_diff_page, staged, path, max_bytes, offset_of(cursor))


@provider.action(
    capability="write", unavailable=require_mode("write"), keywords="edit fix write create file code"
)
async def repo_apply_patch(call: RepoCall, patch: str) -> Plan:
    """Apply a unified diff to the local repository, atomically. It never commits."""
    return await _run_in_repository(call, plan_patch, patch)


@provider.action(
    capability="write", unavailable=require_mode("test"), untrusted=True, keywords="pytest npm lint"
)
async def repo_run_test(
    call: RepoCall, command_key: CommandKey, timeout_seconds: PositiveInt | None = None
) -> Plan:
    """Run one fixed test or lint command in the local repository. This runs the repository's code."""
    return await _run_in_repository(call, plan_test, command_key, timeout_seconds, call.holds_credentials)


async def _run_in_repository[*Arguments, T](
    call: RepoCall, function: Callable[[Repository, *Arguments], T], *arguments: *Arguments
) -> T:
    return await run_sync(lambda: function(Repository.from_call(call), *arguments))
