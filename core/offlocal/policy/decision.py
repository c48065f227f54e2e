"""The input and the output of a policy decision."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from offlocal.models.enums import EFFECTS, Capability, Effect
from offlocal.models.records import ProjectEnvironment


@dataclass(frozen=True)
class PolicyRequest:
    project_env: ProjectEnvironment
    provider: str
    capability: Capability
    live: bool = False
    """The provider says that the call reaches production or real money."""
    tools: Sequence[str] = ()
    """The action, and the tool through which it was called."""
    affects_environment: bool = True
    """False for a write that changes no running system. Rules apply, but not production's default."""
    variables: Mapping[str, Any] = field(default_factory=dict)
    """`arguments` and `facts`, for rules' conditions."""
    is_provisional: bool = False
    """The plan is not known yet, so a condition that cannot be evaluated holds nothing back."""

    @property
    def known_variables(self) -> Mapping[str, Any]:
        """Before the plan is known, `has(facts.amount)` must be undecided rather than false."""
        if self.is_provisional:
            return {name: value for name, value in self.variables.items() if name != "facts"}
        return self.variables

    @cached_property
    def match_values(self) -> dict[str, Sequence[object]]:
        """For each key of a rule's `match`, the values that match this request."""
        project, environment = self.project_env.project, self.project_env.environment
        return {
            "project": (project.slug, project.id),
            "environment": (environment.name.casefold(), environment.id),
            "environmentKind": (environment.kind,),
            "provider": (self.provider,),
            "capability": (self.capability,),
            "tool": self.tools,
            "live": (self.live,),
        }


@dataclass(frozen=True)
class Decision:
    effect: Effect
    reason: str
    source: str
    """A rule's id, or the name of a default or a mandatory constraint."""
    unblock_command: Sequence[str] = ()
    """For a block, the arguments of the `offlocal` command with which a person lifts it."""
    permanent_command: Sequence[str] = ()
    """If `unblock_command` lifts it only temporarily, the command that lifts it for good."""

    @property
    def strictness(self) -> int:
        return EFFECTS.index(self.effect)


def select_strictest(decisions: Iterable[Decision]) -> Decision:
    """On a tie, the first wins."""
    return max(decisions, key=lambda decision: decision.strictness)


def combine_decisions(decisions: Sequence[Decision]) -> Decision:
    """The strictest decision. If it needs approval, it gives every reason, so that none hides another."""
    strictest = select_strictest(decisions)
    if strictest.effect != "approval_required":
        return strictest
    reasons = dict.fromkeys(decision.reason for decision in decisions if decision.effect == strictest.effect)
    distinct = (reason for reason in reasons if not any(other.endswith(f" {reason}") for other in reasons))
    return replace(strictest, reason=" ".join(distinct))
