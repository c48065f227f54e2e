"""Create a release."""

from dataclasses import replace

from offlocal.plugin import OfflocalError, Plan, Text, pick, quoted, together

from .api import GitHubCall, Json, post_json, provider, resolve_branch
from .arguments import Ref, Title
from .commits import read_head_commit
from .plans import build_plan


@provider.action(capability="deploy", listed=False, keywords="publish tag a version changelog release notes")
async def create_github_release(
    call: GitHubCall,
    tag: Ref,
    ref: Ref | None = None,
    name: Title | None = None,
    body: Text | None = None,
    draft: bool = False,
    prerelease: bool = False,
) -> Plan:
    """Create a release. A tag that does not exist yet is made at ref, by default the environment's branch."""
    target_ref = ref or await resolve_branch(call)
    tag_commit, commit = await together(
        read_head_commit(call, f"refs/tags/{tag}"), read_head_commit(call, target_ref)
    )
    if "sha" in tag_commit:  # GitHub ignores the target of a tag that exists.
        if ref and tag_commit.get("sha") != commit.get("sha"):
            raise OfflocalError(
                f"The tag {quoted(tag)} exists at another commit than {quoted(ref)}.",
                "Choose a new tag, or leave out ref.",
            )
        commit = tag_commit
    if "sha" not in commit:
        raise OfflocalError(
            f"GitHub does not show the commit of {quoted(ref or await resolve_branch(call))}.",
            "Check that it is pushed, and that GITHUB_TOKEN has Contents: write.",
        )

    async def send_request(text: Json) -> Json:
        release = await post_json(
            call,
            "/releases",
            tag_name=tag,
            target_commitish=commit["sha"],
            draft=draft,
            prerelease=prerelease,
            **text,
        )
        return pick(
            release, "id", "draft", "prerelease", tag=tag, commit=commit["sha"], url=release.get("html_url")
        )

    plan = await build_plan(
        call,
        f"{'Draft' if draft else 'Publish'} the release {tag}",
        send_request,
        text={"name": name, "body": body},
        details={"tag": tag, "commit": commit, "draft": draft, "prerelease": prerelease},
        side_effects=[]
        if draft
        else ["It starts the workflows for tags and releases, which may deploy or publish."],
        check_with=f"Look for {tag} on the repository's releases page.",
        live=not draft,
        affects_environment=not draft,
    )
    return replace(
        plan, irreversible=None if draft else "Watchers are notified, and the tag can be fetched at once."
    )
