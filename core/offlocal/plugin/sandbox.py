"""A plugin's part of the sandbox: a fake of its API that holds one sample project.

The project has a `staging` and a `production` environment, and starts healthy.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from starlette.types import ASGIApp

PROJECT = "acme-crm"
REPOSITORY = "acme/crm"
BRANCH = "main"
GOOD_COMMIT = "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012"
"""What both environments run while they are healthy."""
NEW_COMMIT = "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749"
"""The head of the branch, and what a failed deployment was built from."""

Results = Mapping[str, Any]


@dataclass(frozen=True)
class Step:
    """One call. A function may take its arguments from the `data` of earlier steps, by action name."""

    action: str
    arguments: Mapping[str, Any] | Callable[[Results], Mapping[str, Any]] = field(default_factory=dict)
    environment: str = "staging"

    def resolve(self, results: Results) -> dict[str, Any]:
        """Return the arguments of the call, given the results of earlier steps."""
        arguments = self.arguments(results) if callable(self.arguments) else self.arguments
        return {"environment": self.environment, **arguments}


@dataclass(frozen=True)
class Scene:
    """A step of `offlocal demo`. The scenes of all plugins run in `order`, between 10 and 90."""

    order: int
    title: str
    step: Step
    expect: str = "ok"


@dataclass(frozen=True)
class Fault:
    """Something that can be broken in staging, and the kind of finding that must then come first."""

    plant: Callable[[], None]
    finding: str
    in_demo: bool = False


@dataclass(frozen=True)
class SandboxPart:
    """A fake of one provider's API, and the sample data and calls that go with it."""

    app: ASGIApp
    """It receives the same paths as the real API, including the path of `base_url`."""
    _: KW_ONLY
    credentials: Mapping[str, str]
    mappings: Mapping[str, Mapping[str, Any]]
    """The resource of each environment."""
    tour: Sequence[Step]
    """Every action at least once, in an order in which all succeed. Conformance and cassettes follow it."""
    faults: Mapping[str, Fault] = field(default_factory=dict)
    scenes: Sequence[Scene] = ()
    state: Any = None
    """For the plugin's own tests."""
