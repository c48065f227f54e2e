"""Pull requests."""

from offlocal.plugin import Cursor, Limit, OfflocalError, Plan, Text, pick, quoted, together

from .api import GitHubCall, Json, get_json, get_page, get_repository, post_json, provider, resolve_branch
from .arguments import Number, Ref, State, Title
from .commits import read_head_commit
from .issues import summarize_issue
from .plans import build_plan


@provider.action(
    capability="read", listed=False, untrusted=True, keywords="open prs waiting for review merged"
)
async def list_github_pull_requests(
    call: GitHubCall,
    state: State = "open",
    base: Ref | None = None,
    limit: Limit = 20,
    cursor: Cursor | None = None,
) -> Json:
    """Pull requests, newest first."""
    page = await get_page(call, "/pulls", limit=limit, cursor=cursor, state=state, base=base)
    return {"pull_requests": [_summarize_pull_request(call, pull) for pull in page.data]} | page.build_reply()


@provider.action(
    capability="read", listed=False, untrusted=True, keywords="show pr mergeable conflicts review"
)
async def get_github_pull_request(call: GitHubCall, number: Number) -> Json:
    """One pull request: its text, size, commits to compare and whether it can be merged."""
    pull = await get_json(call, "/pulls/{}", number)
    is_mergeability_pending = pull.get("state") == "open" and pull.get("mergeable") is None
    return _summarize_pull_request(call, pull) | pick(
        pull,
        *("mergeable", "mergeable_state", "commits", "changed_files", "additions", "deletions", "body"),
        base_sha=pull.get("base", {}).get("sha"),
        head_sha=pull.get("head", {}).get("sha"),
        url=pull.get("html_url"),
        limitation="GitHub is still computing mergeability; call again." if is_mergeability_pending else None,
    )


@provider.action(capability="write", listed=False, keywords="open new pr propose changes request review")
async def create_github_pull_request(
    call: GitHubCall,
    title: Title,
    head: Ref,
    base: Ref | None = None,
    body: Text | None = None,
    draft: bool = False,
) -> Plan:
    """Open a pull request from the pushed branch head into base. It merges nothing."""
    commit, default_base, _ = await together(
        read_head_commit(call, head), resolve_branch(call), get_repository(call)
    )
    base = base or default_base
    if head == base:
        raise OfflocalError(f"head and base are both {quoted(head)}.", "Give the changed branch as head.")

    async def send_request(text: Json) -> Json:
        pull = await post_json(call, "/pulls", head=head, base=base, draft=draft, **text)
        return _summarize_pull_request(call, pull) | pick(pull, url=pull.get("html_url"))

    return await build_plan(
        call,
        f"Open a pull request from {head} into {base}",
        send_request,
        text={"title": title, "body": body},
        branch=base,
        details={"head": head, "base": base, "commit": commit, "draft": draft},
        side_effects=["Notifies watchers and reviewers, and may start workflows and preview deployments."],
        check_with="Look for its title with list_github_pull_requests.",
        affects_environment=False,
    )


def get_head_name(call: GitHubCall, pull: Json) -> str | None:
    """A fork's branch may be called main too, so it is identified by its owner:branch label."""
    head = pull.get("head", {})
    is_same_repository = call.resource.has_full_name((head.get("repo") or {}).get("full_name", ""))
    name: str | None = (None if is_same_repository else head.get("label")) or head.get("ref")
    return name


def _summarize_pull_request(call: GitHubCall, pull: Json) -> Json:
    return summarize_issue(pull) | pick(
        pull,
        "merged_at",
        draft=pull.get("draft") or None,
        head=get_head_name(call, pull),
        base=pull.get("base", {}).get("ref"),
    )
