"""A branch or commit of the linked repository as the source of a deployment."""

import re

from offlocal.plugin import OfflocalError, present, quoted, together
from offlocal_vercel.deployment import EXPLICIT_COMMIT_KEY, Deployment
from offlocal_vercel.deployment_plan import Source, get_deploy_target, get_first_deployment_warning
from offlocal_vercel.history import read_production_history
from offlocal_vercel.queries import MAX_PAGE_SIZE, read_page
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.scope import Scope, get_branch
from offlocal_vercel.targets import PREVIEW, PRODUCTION, Target, read_project

_SHA_LENGTH = 40


async def build_git_source(call: VercelCall, ref: str) -> Source:
    project, target, production_warning = await together(
        call.once(read_project), get_deploy_target(call), get_first_deployment_warning(call)
    )
    link = project.get("link") or {}
    if not link:
        raise OfflocalError(
            "The Vercel project is not connected to a git repository.",
            "Connect one in Vercel, or deploy the checkout's files with upload_vercel_deployment.",
        )
    name, commit = await _resolve_ref(call, ref)
    # A bare commit is filed under the environment's branch, which selects its domain and variables.
    default_branch = link.get("productionBranch") if target == PRODUCTION else get_branch(call)
    branch = str(name or default_branch or commit)
    if target == PREVIEW and _may_be_production_branch(branch, link):
        production_warning = (
            f"{branch} is the production branch, so Vercel may make this a production deployment."
        )
    meta = {EXPLICIT_COMMIT_KEY: "1"} if commit else None
    notes, message = [], None
    # An approval must be for one commit, and Vercel's API cannot return a branch's head.
    needs_commit = not commit and (target.is_production or production_warning)
    if needs_commit and (newest := await _find_newest_commit(call, branch)):
        commit, message = newest.commit, newest.commit_message
        await _reject_rolled_back_commit(call, branch, commit)
        notes.append(
            f"This is the newest commit that Vercel has built for {branch}, which may not be the "
            f"branch's head. For another commit, use {branch}@SHA."
        )
    if not commit:
        notes.append(f"Vercel takes the head of {branch} when the build starts. To pin it: {branch}@SHA.")
    if git_source := _build_git_source_field(link, branch, commit):
        request = {"gitSource": git_source}
    else:
        request = await _build_redeploy_request(call, target, link, branch, commit)
    return Source(
        f"{branch} at {commit[:7]}" if commit and commit != branch else branch,
        request | present(meta=meta),
        present(ref=branch, commit=commit, commit_message=message),
        notes=notes,
        may_go_live=production_warning,
        commit=commit,
    )


def split_ref(ref: str) -> tuple[str | None, str | None]:
    """Returns the branch and commit of `BRANCH`, `BRANCH@SHA` or `SHA`. The SHA may be abbreviated."""
    name = ref.removeprefix("refs/heads/") or ref
    if match := re.fullmatch(r"(?:(.+)@)?([0-9a-fA-F]{7,40})", name):
        return match[1], match[2].lower()
    return name, None


async def _resolve_ref(call: VercelCall, ref: str) -> tuple[str | None, str | None]:
    """Like `split_ref`, but expands an abbreviated SHA from the project's recent deployments."""
    branch, prefix = split_ref(ref)
    if not prefix or len(prefix) == _SHA_LENGTH:
        return branch, prefix
    deployments, _ = await read_page(call, Scope(includes_forks=False), MAX_PAGE_SIZE)
    if not branch and (ref.startswith("refs/") or ref in {item.branch for item in deployments}):
        return ref.removeprefix("refs/heads/"), None
    commits = {item.commit for item in deployments if item.commit and item.commit.startswith(prefix)}
    if len(commits) != 1:
        raise OfflocalError(
            f"The abbreviated commit in ref {quoted(ref)} matches {len(commits)} recently deployed commits.",
            "Pass all 40 characters of the SHA. For a branch with such a name, pass refs/heads/NAME.",
        )
    return branch, commits.pop()


async def _find_newest_commit(call: VercelCall, branch: str) -> Deployment | None:
    """Commits are ordered by their first build, so that redeploying an old one does not make it newest."""
    deployments, _ = await read_page(call, Scope(branch=branch, includes_forks=False), MAX_PAGE_SIZE)
    first_builds: dict[str, Deployment] = {}
    for deployment in reversed(deployments):
        if deployment.commit and not deployment.has_explicit_commit and deployment.status != "BLOCKED":
            first_builds.setdefault(deployment.commit, deployment)
    return next(reversed(first_builds.values()), None)


async def _reject_rolled_back_commit(call: VercelCall, branch: str, commit: str | None) -> None:
    if (await call.once(read_production_history)).is_rolled_back_commit(commit):
        raise OfflocalError(
            f"The newest commit that Vercel has built for {branch} was rolled back in production.",
            f"Pass the fixed commit as ref {branch}@SHA. To deploy the rolled-back commit anyway, "
            f"use {branch}@{commit}.",
        )


def _may_be_production_branch(branch: str, link: Json) -> bool:
    production_branches = [link["productionBranch"]] if link.get("productionBranch") else ["main", "master"]
    short_name = re.sub(r"^(refs/)?(heads/|remotes/)?(origin/)?", "", branch)
    return not {branch.lower(), short_name.lower()}.isdisjoint(map(str.lower, [*production_branches, "HEAD"]))


def _build_git_source_field(link: Json, branch: str, commit: str | None) -> Json | None:
    """Returns None if the API has no `gitSource` form for the link's type."""
    revision = present(ref=branch, sha=commit)
    match link:
        case {
            "type": "github" | "github-limited" | "cursor-origin" | "entire" as link_type,
            "repoId": int() | str() as repository_id,
        }:
            return {"type": link_type, "repoId": repository_id, **revision}
        case {"type": "github" | "github-limited" as link_type, "org": owner, "repo": name}:
            return {"type": link_type, "org": owner, "repo": name, **revision}
        case {"type": "gitlab", "projectId": repository_id}:
            return {"type": "gitlab", "projectId": repository_id, **revision}
        case {"type": "bitbucket", "uuid": uuid}:
            return present(revision, type="bitbucket", repoUuid=uuid, workspaceUuid=link.get("workspaceUuid"))
        case {"type": "vercel", "repoId": repository_id} if commit:
            return {"type": "vercel", "repoId": repository_id, "sha": commit}
    return None


async def _build_redeploy_request(
    call: VercelCall, target: Target, link: Json, branch: str, commit: str | None
) -> Json:
    """For other link types, an earlier deployment of the branch supplies the repository."""
    deployments, _ = await read_page(call, Scope(target, branch, includes_forks=False), MAX_PAGE_SIZE)
    for deployment in deployments:
        if deployment.commit and not deployment.is_prebuilt and commit in (None, deployment.commit):
            return present(deploymentId=deployment.id, withLatestCommit=None if commit else True)
    raise OfflocalError(
        f"For a repository of type {quoted(str(link.get('type')))}, Vercel's API can only deploy a ref that "
        f"was already deployed to {target.name}, and {quoted(commit or branch)} was not.",
        "Push the branch so that Vercel builds it, or use upload_vercel_deployment.",
    )
