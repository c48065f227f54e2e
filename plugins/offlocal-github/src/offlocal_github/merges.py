"""Merge a pull request. Policy follows the environment of its base branch."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from offlocal.plugin import OfflocalError, Plan, ProviderError, pick, present, together

from .api import GitHubCall, Json, build_repository_path, get_json, get_repository, provider
from .arguments import Number
from .branches import list_branch_environments
from .checks import FAILED_STATUSES, read_checks
from .plans import build_plan
from .pulls import get_head_name

MergeMethod = Literal["merge", "squash", "rebase"]
CommitSha = Annotated[str, Field(pattern=r"^[0-9a-f]{7,40}$", description="The head commit that you expect")]

_SETTING_BY_METHOD: dict[MergeMethod, str] = {
    "merge": "allow_merge_commit",
    "squash": "allow_squash_merge",
    "rebase": "allow_rebase_merge",
}
_PASSED_STATUSES = ("success", "neutral", "skipped")
_NEXT_STEP_BY_STATUS: dict[int | None, str] = {
    405: "Nothing was merged. It needs its reviews and checks, a conflict resolved, or a merge queue.",
    409: "Nothing was merged, because its head moved. Review the new commits, then call again.",
}


@provider.action(
    capability="write", may_need=("deploy",), listed=False, keywords="land accept ship squash pr into main"
)
async def merge_github_pull_request(
    call: GitHubCall, number: Number, method: MergeMethod | None = None, sha: CommitSha | None = None
) -> Plan:
    """Merge a pull request at its current head commit. A merge into production's branch needs approval."""
    pull, repository = await together(get_json(call, "/pulls/{}", number), get_repository(call))
    _require_mergeable(pull, number, sha)
    head_sha, base = pull["head"]["sha"], pull["base"]["ref"]
    merge_method = _select_method(repository, method)
    environments = await list_branch_environments(call, base)
    is_production = any(environment.kind == "production" for environment in environments)
    # With no environment on the default branch, an unmapped production is likely to deploy it.
    is_unclaimed_default = not environments and base == repository["default_branch"]
    failing_checks, check_details = await _summarize_checks(call, head_sha)

    async def send_request(_: Json) -> Json:
        body = {"sha": head_sha, "merge_method": merge_method}
        try:
            result = await call.http.put(build_repository_path(call, "/pulls/{}/merge"), number, json=body)
        except ProviderError as error:
            error.next_step = _NEXT_STEP_BY_STATUS.get(error.status, error.next_step)
            raise
        return pick(result, "merged", "sha", number=number, base=base, failing_checks=failing_checks)

    plan = await build_plan(
        call,
        f"Merge pull request #{number} ({head_sha[:7]}) into {base}",
        send_request,
        branch=base,
        details={
            **pick(pull, "title", "commits", "changed_files", "additions", "deletions"),
            "head": get_head_name(call, pull),
            "commit": head_sha,
            "base": base,
            "base_is_branch_of": sorted({environment.name for environment in environments}),
            "method": merge_method,
            "failing_checks": failing_checks,
            **check_details,
        },
        side_effects=[f"It starts the workflows and deployments that follow a push to {base}."],
        check_with=f"Look for merged_at with get_github_pull_request, number {number}.",
        live=is_unclaimed_default,
        affects_environment=is_production or is_unclaimed_default,
    )
    return replace(
        plan,
        # A check that merely finishes keeps the approval valid. One that fails does not.
        content=[number, head_sha, base, merge_method, failing_checks],
        needs=["deploy"] if is_production or is_unclaimed_default else [],
        irreversible=f"The commits stay in the history of {base}; a revert only adds another commit.",
    )


def _require_mergeable(pull: Json, number: int, expected_sha: str | None) -> None:
    if pull.get("merged") or pull.get("state") == "closed":
        state = "already merged" if pull.get("merged") else "closed"
        raise OfflocalError(f"Pull request #{number} is {state}.", "Pick one from list_github_pull_requests.")
    if pull.get("draft"):
        raise OfflocalError(f"Pull request #{number} is a draft.", "A person marks it as ready for review.")
    if pull.get("mergeable") is False:
        raise OfflocalError(
            f"Pull request #{number} has merge conflicts.", "Resolve them and push, then call again."
        )
    if expected_sha and not pull["head"]["sha"].startswith(expected_sha):
        raise OfflocalError(
            f"The head of pull request #{number} is {pull['head']['sha']}, not {expected_sha}.",
            "Review the new commits with compare_github_commits, then pass the new sha.",
        )


def _select_method(repository: Json, method: MergeMethod | None) -> MergeMethod:
    allowed_methods = [
        name for name, setting in _SETTING_BY_METHOD.items() if repository.get(setting) is not False
    ]
    if method and method not in allowed_methods:
        raise OfflocalError(
            f"The repository does not allow the method {method}.", f"Use {' or '.join(allowed_methods)}."
        )
    return method or next(iter(allowed_methods), "merge")


async def _summarize_checks(call: GitHubCall, sha: str) -> tuple[list[str], Json]:
    """Return the names of the failed checks, and what else the preview says about checks."""
    try:
        checks, limitation = await read_checks(call, sha)
    except ProviderError as error:
        if error.status not in (403, 404) or error.retry_after is not None:
            raise
        return [], {"checks": "The token cannot read them, so some may be failing."}
    passed_count = sum(check["status"] in _PASSED_STATUSES for check in checks)
    return sorted({check["name"] for check in checks if check["status"] in FAILED_STATUSES}), present(
        checks=f"{passed_count} of {len(checks)} passed",
        other_checks=[
            f"{check['name']} ({check['status']})"
            for check in checks
            if check["status"] not in (*_PASSED_STATUSES, *FAILED_STATUSES)
        ],
        checks_limitation=limitation,
    )
