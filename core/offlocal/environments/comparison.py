"""Compare two environments. Only names are compared, never values."""

from typing import Any

from offlocal.context import RequestContext
from offlocal.environments.snapshot import ResourceSnapshot, list_unread_sources
from offlocal.plugin import together
from offlocal.responses.views import present
from offlocal.targets.resolver import Resolver


async def compare_resources(
    context: RequestContext, project: str | None, base: str, other: str
) -> dict[str, Any]:
    resolver = Resolver(context)
    base_env, other_env = (resolver.resolve_environment(project, name) for name in (base, other))
    base_snapshots, other_snapshots = (
        {target.name: ResourceSnapshot(target) for target in resolver.list_targets(project_env)}
        for project_env in (base_env, other_env)
    )
    shared_names = [name for name in base_snapshots if name in other_snapshots]
    snapshots = [side[name] for name in shared_names for side in (base_snapshots, other_snapshots)]
    await together(
        *(
            snapshot.load(
                context,
                "compare_environments",
                releases=True,
                inventories=snapshot.target.plugin.spec.inventories,
            )
            for snapshot in snapshots
        )
    )
    differences, equal_aspects = [], []
    if base_snapshots.keys() != other_snapshots.keys():
        differences.append({"what": "mappings", **_compare_names(set(base_snapshots), set(other_snapshots))})
    for name in shared_names:
        for aspect, difference in _compare_snapshots(base_snapshots[name], other_snapshots[name]).items():
            if difference:
                differences.append({"provider": name, "what": aspect, **difference})
            else:
                equal_aspects.append(f"{name} {aspect}")
    return {
        "project": base_env.project.slug,
        "base": base_env.environment.name,
        "other": other_env.environment.name,
        "differences": differences,
        **present(same=equal_aspects, unread=list_unread_sources(snapshots, with_environment=True)),
    }


def _compare_snapshots(base: ResourceSnapshot, other: ResourceSnapshot) -> dict[str, dict[str, Any]]:
    aspects = {
        name: _compare_names(base.names[name], other.names[name])
        for name in base.names
        if name in other.names
    }
    sides = {"base": base, "other": other}
    if (base.releases or other.releases) and all(side.releases or not side.unread for side in sides.values()):
        releases = {label: side.serving_release for label, side in sides.items()}
        unknown_labels = [label for label, release in releases.items() if release and not release.commit]
        for label in unknown_labels:
            sides[label].unread.append("The running deployment names no commit.")
        if not unknown_labels:
            commits = {label: release and release.commit for label, release in releases.items()}
            branches = {f"{label}_branch": release and release.branch for label, release in releases.items()}
            is_equal = commits["base"] and commits["base"] == commits["other"]
            aspects["deployed commit"] = {} if is_equal else commits | present(**branches)
    return dict(sorted(aspects.items()))


def _compare_names(base: set[str], other: set[str]) -> dict[str, Any]:
    return present(only_in_base=sorted(base - other), only_in_other=sorted(other - base))
