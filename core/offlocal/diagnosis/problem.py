"""A candidate finding, with what ranking needs to know about it. Times are epoch seconds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from offlocal.diagnosis.signatures import Signature
from offlocal.environments.snapshot import ResourceSnapshot
from offlocal.plugin import Release

_WORD = re.compile(r"[a-z][a-z0-9]{2,}")
_COUNT_PREFIX = re.compile(r"^\(\d+x\) ")


class Role(IntEnum):
    """Where a problem stands between cause and effect. The lowest is reported first."""

    CAUSE = 1
    """A state that is enough to break what depends on it, such as a paused database."""
    OUTAGE = 2
    """Something that serves traffic is down."""
    ERROR = 3
    """An error whose text says what is wrong."""
    FAILING_REQUESTS = 4
    """Requests fail, or an error only passes on another system's failure."""
    SYMPTOM = 5
    NOT_SERVING = 6
    """A failure that leaves traffic unaffected, such as a failed build."""
    LATENT = 7
    """A fault that is no recent change in an error rate: an isolated crash, or a long-standing failure."""
    WARNING = 8


@dataclass(kw_only=True, eq=False)
class Problem:
    """`title` and `evidence` are masked."""

    snapshot: ResourceSnapshot
    kind: str
    title: str
    role: Role
    evidence: list[str]
    fix: str
    next_action: str
    next_arguments: Mapping[str, Any] = field(default_factory=dict)
    prerequisite: str | None = None
    """What a person must do before the next call can work."""
    onset: float | None = None
    signature: Signature | None = None
    is_state: bool = False
    """The provider reported it. Other problems are derived from logs and traffic."""
    has_failing_requests: bool = False
    weight: int = 0
    """Orders problems of one role."""
    release: Release | None = None
    """The deployment with which it began."""
    symptoms: list[Problem] = field(default_factory=list)
    related: list[Problem] = field(default_factory=list)

    @property
    def is_live(self) -> bool:
        return self.role <= Role.SYMPTOM

    @property
    def text(self) -> str:
        return "\n".join([self.title, *self.evidence])


def strip_count(line: str) -> str:
    """A line of evidence without its number of occurrences."""
    return _COUNT_PREFIX.sub("", line)


def split_words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
