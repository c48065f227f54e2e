"""The scenes of the demo: the core's own, and those that the plugins add."""

from offlocal.cli.demo.fake_providers import FakeProviders
from offlocal.plugin.sandbox import Scene, Step

_APPLY_RELEASE = Step("apply_change_set", lambda results: results["plan_release"]["change_set"])


def plant_demo_faults(fake_providers: FakeProviders) -> None:
    for part in fake_providers.parts.values():
        for fault in part.faults.values():
            if fault.in_demo:
                fault.plant()


def list_scenes(fake_providers: FakeProviders) -> list[Scene]:
    core_scenes = [
        Scene(0, "The agent reads the project's context", Step("get_project_context")),
        Scene(5, "Why is staging broken? One call asks every provider", Step("diagnose_environment")),
        Scene(40, "Diagnose again", Step("diagnose_environment")),
        Scene(
            92,
            "What does production lack?",
            Step("plan_release", {"environment": None, "source": "staging", "target": "production"}),
        ),
        Scene(94, "The whole release is one approval request", _APPLY_RELEASE, expect="approval_required"),
        Scene(96, "The same call now runs every step, and verifies the site", _APPLY_RELEASE),
        Scene(
            100,
            "Every attempt is in the audit log",
            Step("list_audit_log", {"environment": None, "limit": 12}),
        ),
    ]
    return sorted(
        [*core_scenes, *(scene for part in fake_providers.parts.values() for scene in part.scenes)],
        key=lambda scene: scene.order,
    )
