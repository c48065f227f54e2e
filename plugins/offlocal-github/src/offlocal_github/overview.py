"""Repository metadata."""

from offlocal.plugin import pick

from .api import GitHubCall, Json, get_configured_branch, get_repository, provider


@provider.describe
async def describe_repository(call: GitHubCall) -> Json:
    repository = await get_repository(call)
    return pick(
        repository,
        "full_name",
        "private",
        "pushed_at",
        branch=get_configured_branch(call) or repository.get("default_branch"),
        archived=repository.get("archived") or None,
    )


@provider.action(capability="read", untrusted=True, keywords="repository overview about default branch")
async def get_github_repo_context(call: GitHubCall) -> Json:
    """The GitHub repository's visibility, branch and last push."""
    repository = await get_repository(call)
    return await describe_repository(call) | pick(
        repository,
        "description",
        "default_branch",
        "language",
        "topics",
        open_issues_and_pull_requests=repository.get("open_issues_count"),
        url=repository.get("html_url"),
    )
