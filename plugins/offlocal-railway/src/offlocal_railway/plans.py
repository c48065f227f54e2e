"""Build the plan of a change to a Railway service."""

from collections.abc import Awaitable, Callable, Sequence

from offlocal.plugin import Capability, Plan
from offlocal_railway.declaration import Json, RailwayCall
from offlocal_railway.target import Target, build_canonical_keys, is_live


def build_plan(
    call: RailwayCall,
    target: Target,
    summary: str,
    perform: Callable[[], Awaitable[Json]],
    *,
    preview: Json,
    side_effects: Sequence[str],
    content: Json | None = None,
    facts: Json | None = None,
    needs: Sequence[Capability] = (),
    check_with: str = "Call get_railway_deployments and look for a new deployment.",
    estimate: Callable[[], Awaitable[Json]] | None = None,
) -> Plan:
    return Plan(
        summary,
        perform,
        preview=target.names | preview,
        side_effects=side_effects,
        content=target.ids | (content or {}),
        facts=facts or {},
        needs=needs,
        live=is_live(call, target.railway_environment),
        touches=sorted(build_canonical_keys(call, target.railway_environment, target.service.id)),
        check_with=check_with,
        estimate=estimate,
    )
