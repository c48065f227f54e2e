"""The database's disk usage, and the read-only mode that a full disk causes."""

from typing import Any, NamedTuple

from offlocal.plugin import Health, present, together
from offlocal_supabase.plugin import ProjectCall, provider
from offlocal_supabase.responses import get_nested_field


class DiskUsage(NamedTuple):
    size_bytes: float
    available_bytes: float

    @property
    def used_percent(self) -> float:
        """Blocks that the file system reserves count as used, because PostgreSQL cannot write to them."""
        return round(100 - 100 * self.available_bytes / self.size_bytes, 1) if self.size_bytes else 0

    def describe(self) -> str:
        return (
            f"The disk is {self.used_percent:g}% full: "
            f"{self.available_bytes / 2**30:.2f} of {self.size_bytes / 2**30:.2f} GiB are free."
        )


async def read_disk_usage(call: ProjectCall) -> DiskUsage:
    body = await call.http.get("/v1/projects/{}/config/disk/util", call.resource.project_ref)
    return DiskUsage(
        get_nested_field(body, "metrics", "fs_size_bytes"),
        get_nested_field(body, "metrics", "fs_avail_bytes"),
    )


async def read_readonly_mode(call: ProjectCall) -> dict[str, Any]:
    body = await call.http.get("/v1/projects/{}/readonly", call.resource.project_ref)
    return present(
        read_only=get_nested_field(body, "enabled"),
        writes_allowed_until=body.get("override_active_until") if body.get("override_enabled") else None,
    )


@provider.action(
    capability="read", listed=False, keywords="database disk full space size read-only writes fail"
)
async def get_supabase_disk(call: ProjectCall) -> dict[str, Any]:
    """Show how full the database's disk is, and whether Supabase has made the database read-only."""
    health = Health()
    mode, usage = await together(read_readonly_mode(call), health.read("disk usage", read_disk_usage(call)))
    if usage is None:
        return {**mode, "limitation": f"Could not read {health.unread[0]}"}
    return {**mode, "used_percent": usage.used_percent, **usage._asdict()}
