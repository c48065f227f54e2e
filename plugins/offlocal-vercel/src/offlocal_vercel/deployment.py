"""The deployment model: an allowlist of the fields that a reply may contain."""

from dataclasses import dataclass
from typing import Literal

from offlocal.plugin import present
from offlocal_vercel.resource import Json
from offlocal_vercel.responses import format_timestamp
from offlocal_vercel.targets import PREVIEW, PRODUCTION, Target, parse_custom_target

type ReleaseState = Literal["pending", "staged", "ready", "failed", "gone"]

EXPLICIT_COMMIT_KEY = "offlocalExplicitCommit"
"""The `meta` key on a deployment whose commit a caller chose, and which may not be on its branch."""

_RELEASE_STATES: dict[str, ReleaseState] = {
    "ERROR": "failed",
    "BLOCKED": "failed",
    "CANCELED": "gone",
    "DELETED": "gone",
}
_GIT_META_PREFIXES = ("github", "gitlab", "bitbucket", "cursorOrigin", "git")


@dataclass(frozen=True, kw_only=True)
class Deployment:
    id: str
    project_id: str | None
    project_name: str | None
    status: str
    substate: str | None
    target: Target
    url: str | None
    dashboard_url: str | None
    created_at: float | None
    branch: str | None
    commit: str | None
    commit_message: str | None
    error: str | None
    is_out_of_memory: bool
    alias_error: str | None
    awaits_aliases: bool
    checks_failed: bool
    is_prebuilt: bool
    """A redeploy reuses its build output, and ignores current variables and settings."""
    is_from_fork: bool
    has_explicit_commit: bool

    @classmethod
    def from_json(cls, raw: Json) -> Deployment:
        """Parse a list item or a single deployment, whose field names differ."""
        source, custom, meta = raw.get("gitSource") or {}, raw.get("customEnvironment"), raw.get("meta") or {}
        other_target = parse_custom_target(custom) if custom else PREVIEW
        return cls(
            id=raw.get("uid") or raw["id"],
            project_id=raw.get("projectId") or (raw.get("project") or {}).get("id"),
            project_name=raw.get("name"),
            status=raw.get("readyState") or raw.get("state") or raw.get("status") or "UNKNOWN",
            substate=raw.get("readySubstate"),
            target=PRODUCTION if raw.get("target") == "production" else other_target,
            url=f"https://{raw['url'].removeprefix('https://')}" if raw.get("url") else None,
            dashboard_url=raw.get("inspectorUrl"),
            created_at=raw.get("createdAt") or raw.get("created"),
            branch=_get_commit_field(meta, "Ref") or source.get("ref"),
            commit=_get_commit_field(meta, "Sha") or source.get("sha"),
            commit_message=(_get_commit_field(meta, "Message") or "").partition("\n")[0] or None,
            error=_format_error(raw),
            is_out_of_memory=bool(raw.get("oomReport")),
            alias_error=(raw.get("aliasError") or {}).get("message"),
            awaits_aliases=raw.get("aliasAssigned") is False,
            checks_failed=raw.get("checksConclusion") == "failed",
            is_prebuilt=bool(raw.get("prebuilt")) and not raw.get("manualProvisioning"),
            is_from_fork=len({meta.get("githubOrg"), meta.get("githubCommitOrg")} - {None}) > 1,
            has_explicit_commit=EXPLICIT_COMMIT_KEY in meta,
        )

    @property
    def is_built(self) -> bool:
        return self.status == "READY"

    @property
    def state(self) -> ReleaseState:
        """READY only means that the build succeeded. `ready` also requires its domains."""
        if not self.is_built:
            return _RELEASE_STATES.get(self.status, "pending")
        if self.alias_error or (self.checks_failed and self.substate != "PROMOTED"):
            return "failed"
        if self.substate == "STAGED":
            return "staged"
        if self.substate == "ROLLING" or (self.awaits_aliases and self.substate != "PROMOTED"):
            return "pending"
        return "ready"

    @property
    def next_step(self) -> str | None:
        """For a successful build that is not fully live, the reason and what to do."""
        if not self.is_built or self.state == "ready":
            return None
        if self.state == "failed":
            return f"Not live: {self.alias_error or 'its deployment checks failed'}"
        if self.state == "staged":
            return (
                "Not live: it is staged and receives no production traffic. "
                f"To make it live, call promote_vercel_deployment with deployment_id {self.id}."
            )
        if self.substate == "ROLLING":
            return "A rolling release sends it only part of the traffic. Advance it in Vercel's dashboard."
        return "Not live yet: Vercel has not assigned its domains. Check get_vercel_deployment_status again."

    def is_in(self, target: Target | None) -> bool:
        return target is None or self.target.id == target.id

    def to_json(self) -> Json:
        return present(
            deployment_id=self.id,
            status=self.status,
            target=self.target.name,
            url=self.url,
            created_at=format_timestamp(self.created_at),
            branch=self.branch,
            commit=self.commit,
            commit_message=self.commit_message,
            prebuilt=self.is_prebuilt or None,
            error=self.error,
            alias_error=self.alias_error,
            note=self.next_step,
        )


def has_target_field(raw: Json) -> bool:
    """A preview has `target: null`. If the field is absent, the target is unknown."""
    return "target" in raw or bool(raw.get("customEnvironment"))


def _get_commit_field(meta: Json, field: str) -> str | None:
    return next(filter(None, (meta.get(f"{prefix}Commit{field}") for prefix in _GIT_META_PREFIXES)), None)


def _format_error(raw: Json) -> str | None:
    reasons = [
        raw.get("errorMessage"),
        raw.get("errorCode"),
        raw.get("oomReport"),
        (raw.get("seatBlock") or {}).get("blockCode"),
        raw.get("readyStateReason") if raw.get("readyState") in _RELEASE_STATES else None,
    ]
    return "; ".join(dict.fromkeys(filter(None, reasons))) or None
