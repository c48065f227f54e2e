"""Issues, and the comments on issues and pull requests."""

from typing import Annotated

from pydantic import Field

from offlocal.plugin import Cursor, Limit, OfflocalError, Plan, Text, pick, together

from .api import (
    GitHubCall,
    Json,
    get_json,
    get_login,
    get_page,
    get_repository,
    post_json,
    provider,
    read_optional,
)
from .arguments import Number, State, Title
from .plans import build_plan

Labels = Annotated[list[Annotated[str, Field(min_length=1, max_length=50)]], Field(max_length=100)]

_NOTIFICATION_EFFECT = "Notifies watchers and anyone mentioned, and may start workflows or bots."


@provider.action(
    capability="read", listed=False, untrusted=True, keywords="open bugs tickets reports backlog"
)
async def list_github_issues(
    call: GitHubCall,
    state: State = "open",
    labels: Labels | None = None,
    limit: Limit = 20,
    cursor: Cursor | None = None,
) -> Json:
    """Issues, newest first. Pull requests are left out, so a page may be short."""
    label_filter = ",".join(labels or []) or None
    page = await get_page(call, "/issues", limit=limit, cursor=cursor, state=state, labels=label_filter)
    return {
        "issues": [summarize_issue(issue) for issue in page.data if not _is_pull_request(issue)]
    } | page.build_reply()


@provider.action(capability="read", listed=False, untrusted=True, keywords="read show bug ticket report")
async def get_github_issue(call: GitHubCall, number: Number) -> Json:
    """One issue with its text."""
    issue = await get_json(call, "/issues/{}", number)
    return summarize_issue(issue) | pick(
        issue,
        "state_reason",
        "created_at",
        "body",
        assignees=[get_login(user) for user in issue.get("assignees") or []],
        is_pull_request=_is_pull_request(issue) or None,
        url=issue.get("html_url"),
    )


@provider.action(capability="write", listed=False, keywords="file open new report a bug ticket")
async def create_github_issue(
    call: GitHubCall, title: Title, body: Text | None = None, labels: Labels | None = None
) -> Plan:
    """Open an issue. In a public repository a person approves the text first."""
    if (await get_repository(call)).get("has_issues") is False:
        raise OfflocalError(
            f"Issues are disabled in {call.resource.full_name}.",
            "A person can enable them in its settings.",
        )

    async def send_request(text: Json) -> Json:
        issue = await post_json(call, "/issues", **text)
        return summarize_issue(issue) | pick(issue, url=issue.get("html_url"))

    return await build_plan(
        call,
        "Open an issue",
        send_request,
        text={"title": title, "body": body, "labels": labels},
        details={},
        side_effects=[_NOTIFICATION_EFFECT],
        check_with="Look for its title with list_github_issues.",
        affects_environment=False,
    )


@provider.action(
    capability="read", listed=False, untrusted=True, keywords="read discussion thread replies issue pr"
)
async def list_github_comments(
    call: GitHubCall, number: Number, limit: Limit = 20, cursor: Cursor | None = None
) -> Json:
    """The conversation on an issue or pull request, oldest first, without reviews of its code."""
    page = await get_page(call, "/issues/{}/comments", number, limit=limit, cursor=cursor)
    comments = [
        pick(comment, "id", "created_at", "body", author=get_login(comment.get("user")))
        for comment in page.data
    ]
    return {"comments": comments} | page.build_reply()


@provider.action(capability="write", listed=False, keywords="reply answer post add leave a note on issue pr")
async def create_github_comment(call: GitHubCall, number: Number, body: Text) -> Plan:
    """Comment on an issue or pull request. In a public repository a person approves the text first."""
    existing_issue, _ = await together(
        read_optional(get_json(call, "/issues/{}", number)), get_repository(call)
    )
    issue = existing_issue or {"title": "(GitHub does not show this issue)"}

    async def send_request(text: Json) -> Json:
        comment = await post_json(call, "/issues/{}/comments", number, **text)
        return pick(comment, "id", number=number, url=comment.get("html_url"))

    return await build_plan(
        call,
        f"Comment on {'pull request' if _is_pull_request(issue) else 'issue'} #{number}",
        send_request,
        text={"body": body},
        details={"on": issue.get("title")},
        side_effects=[_NOTIFICATION_EFFECT],
        check_with=f"Look for it with list_github_comments, number {number}.",
        affects_environment=False,
    )


def summarize_issue(item: Json) -> Json:
    """Select the fields that issues and pull requests share."""
    labels = [label if isinstance(label, str) else label.get("name") for label in item.get("labels") or []]
    author, label_names = get_login(item.get("user")), [label for label in labels if label]
    return pick(item, "number", "title", "state", "comments", "updated_at", author=author, labels=label_names)


def _is_pull_request(issue: Json) -> bool:
    return bool(issue.get("pull_request"))
