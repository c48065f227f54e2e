"""What providers contribute to the tools that span them."""

from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from enum import IntEnum
from typing import Any, Literal, NamedTuple

from offlocal.errors import OfflocalError
from offlocal.plugin.logs import LogLine

type Timestamp = datetime | str | float
"""A datetime, ISO text or epoch milliseconds."""


class Weight(IntEnum):
    """Orders findings: a cause comes before the symptoms that it explains."""

    CAUSE = 1
    """Enough by itself to break what depends on it, such as a paused database."""
    FAILURE = 2
    """Something is down, such as a failed build or a crash loop."""
    SYMPTOM = 3
    """Something is going wrong, such as failing checks or errors in a log."""
    WARNING = 4


@dataclass(frozen=True)
class Finding:
    kind: str
    """A stable name, such as `build_failed`."""
    title: str
    _: KW_ONLY
    weight: Weight
    evidence: Sequence[str]
    next_action: str
    """The action to call next. The guard adds the project and the environment."""
    next_arguments: Mapping[str, Any] = field(default_factory=dict)
    log: Sequence[LogLine] = ()
    """The whole output of a failed build, start or job. The core quotes the lines that state the cause."""
    started_at: Timestamp | None = None
    affects_traffic: bool = True
    """False if what is serving is not affected, as with a failed build or failing checks."""
    fix: str | None = None
    """What a person should do, in a sentence or two with no tool syntax. The core has a default."""


@dataclass(frozen=True)
class LogSample:
    """Runtime log lines of one source, at any level, oldest first. The core decides what is abnormal."""

    source: str
    lines: Sequence[LogLine]
    _: KW_ONLY
    start: Timestamp
    end: Timestamp
    """From `start` to `end` no matching line is missing, so that rates can be compared."""
    next_action: str | None = None
    """The action that shows more of this source. The default is `get_app_logs`."""
    next_arguments: Mapping[str, Any] = field(default_factory=dict)


class RequestCount(NamedTuple):
    timestamp: Timestamp
    """The time of one request, or the start of an interval."""
    status: int
    """An HTTP status. For other kinds of request, the nearest one, such as 402 for a declined payment."""
    total: float = 1
    detail: str | None = None
    """What these requests have in common, such as a method and path, or the reason for a failure."""


@dataclass(frozen=True)
class Traffic:
    """Requests and their outcomes over time, successful ones included."""

    name: str
    """What is counted, such as `requests` or `payments`."""
    counts: Sequence[RequestCount]
    _: KW_ONLY
    start: Timestamp
    """The counts are complete from this time until now."""
    failure_statuses: Sequence[int] = ()
    """Statuses below 500 that also mean a failure here."""
    next_action: str | None = None
    next_arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Event:
    """Something that happened to the resource, for the timeline. Deployments come from `Release`."""

    timestamp: Timestamp
    kind: str
    """Such as `commit`, `migration`, `variable` or `rollback`."""
    summary: str
    actor: str | None = None


@dataclass(frozen=True)
class ReleaseStep:
    """One of this provider's actions. An argument may be a `StepResult`."""

    action: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class StepResult:
    """Stands for a field of the `data` of an earlier step of the same `ReleasePlan`."""

    index: int
    """From 0."""
    path: str


@dataclass(frozen=True)
class ReleasePlan:
    """What brings this resource to another environment's state, apart from variables and deployments."""

    steps: Sequence[ReleaseStep] = ()
    manual_steps: Sequence[str] = ()
    """What a person must supply or do."""


@dataclass
class Health:
    findings: list[Finding] = field(default_factory=list)
    errors: list[LogLine] = field(default_factory=list)
    """Error lines of the period. They are grouped, and searched for names that other providers know."""
    logs: list[LogSample] = field(default_factory=list)
    """Like `errors`, with other levels and a baseline. One source may have several samples."""
    unread: list[str] = field(default_factory=list)
    """Sources that failed. With any, an empty diagnosis is inconclusive."""
    limitations: list[str] = field(default_factory=list)
    """What this provider never gives."""

    async def read[T](self, source: str, reading: Awaitable[T]) -> T | None:
        """Await one source; if it fails, note that and carry on."""
        try:
            return await reading
        except OfflocalError as error:
            self.unread.append(f"{source}: {error}")
            return None


@dataclass(frozen=True, kw_only=True)
class Release:
    """A deployment, in words that all providers share."""

    id: str
    state: Literal["pending", "staged", "ready", "failed", "gone"]
    """`staged` was built successfully but receives no traffic until it is promoted."""
    status: str
    """The provider's own word."""
    url: str | None = None
    commit: str | None = None
    created_at: str | None = None
    branch: str | None = None
    serving: bool | None = None
    """Whether it receives the environment's traffic now. If no release says, the newest `ready` one does."""
    rolled_back: bool = False
    """It served traffic once, and a rollback replaced it."""
    next_step: str | None = None
    """For a `staged` release, how to make it live."""


@dataclass(frozen=True, kw_only=True)
class Commit:
    sha: str
    message: str
    author: str | None = None


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A resource that could be mapped."""

    name: str
    resource: Mapping[str, Any]
    source: str
    """Where it was found, such as a link file."""
    linked: bool = False
    """The checkout itself points at it."""
    environment: str | None = None
    """The environment that it suits. None means any: the mapping then adapts to each."""
    component: str | None = None
    """The component that it suits, when one checkout links several resources of a provider."""
