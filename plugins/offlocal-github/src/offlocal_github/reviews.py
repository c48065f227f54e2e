"""Reviews of a pull request, and their comments on lines of code."""

from offlocal.plugin import Cursor, Limit, OfflocalError, Plan, Text, pick, present, together

from .api import GitHubCall, Json, get_json, get_login, get_page, get_repository, post_json, provider
from .arguments import Number, RepoPath
from .plans import build_plan


@provider.action(
    capability="read",
    listed=False,
    untrusted=True,
    keywords="pr code review feedback inline approved requested changes",
)
async def list_github_review_comments(
    call: GitHubCall, number: Number, limit: Limit = 20, cursor: Cursor | None = None
) -> Json:
    """A pull request's comments on lines of code, oldest first. The first page also has its reviews."""
    page = await get_page(call, "/pulls/{}/comments", number, limit=limit, cursor=cursor)
    review_page = (
        None if cursor else await get_page(call, "/pulls/{}/reviews", number, limit=100, cursor=None)
    )
    reviews = [
        pick(
            review,
            "state",
            "submitted_at",
            author=get_login(review.get("user")),
            body=review.get("body") or None,
        )
        for review in (review_page.data if review_page else [])
        # GitHub wraps each line comment in a review that has no text of its own.
        if review.get("body") or review.get("state") != "COMMENTED"
    ]
    return {"comments": list(map(_summarize_comment, page.data))} | page.build_reply(
        reviews=reviews,
        limitation="Only the oldest 100 reviews were read."
        if review_page and review_page.next_cursor
        else None,
    )


@provider.action(
    capability="write", listed=False, keywords="reply to code review feedback inline comment on a line pr"
)
async def create_github_review_comment(
    call: GitHubCall,
    number: Number,
    body: Text,
    path: RepoPath | None = None,
    line: Number | None = None,
    in_reply_to: Number | None = None,
) -> Plan:
    """Comment on a changed line of a pull request (path and line), or reply to one (in_reply_to)."""
    if (path or line) if in_reply_to else not (path and line):
        raise OfflocalError("Expected either path and line, or in_reply_to.", "Give one of the two.")
    pull, _ = await together(get_json(call, "/pulls/{}", number), get_repository(call))
    position = (
        {} if in_reply_to else {"commit_id": pull["head"]["sha"], "path": path, "line": line, "side": "RIGHT"}
    )

    async def send_request(text: Json) -> Json:
        if in_reply_to:
            comment = await post_json(call, "/pulls/{}/comments/{}/replies", number, in_reply_to, **text)
        else:
            comment = await post_json(call, "/pulls/{}/comments", number, **position, **text)
        return pick(comment, "id", number=number, url=comment.get("html_url"))

    return await build_plan(
        call,
        f"Comment on the code of pull request #{number}",
        send_request,
        text={"body": body},
        details=present(position, on=pull.get("title"), in_reply_to=in_reply_to),
        side_effects=["Notifies the author and the reviewers, and may start workflows or bots."],
        check_with=f"Look for it with list_github_review_comments, number {number}.",
        affects_environment=False,
    )


def _summarize_comment(comment: Json) -> Json:
    return pick(
        comment,
        *("id", "path", "body", "created_at"),
        line=comment.get("line") or comment.get("original_line"),
        outdated=True if comment.get("original_line") and not comment.get("line") else None,
        in_reply_to=comment.get("in_reply_to_id"),
        author=get_login(comment.get("user")),
    )
