"""Record a provider's tour, against its sandbox or against an account."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vcr.persisters.filesystem import FilesystemPersister
from vcr.serializers import yamlserializer

from offlocal.approvals.service import ApprovalService
from offlocal.errors import OfflocalError
from offlocal.models.enums import CAPABILITIES
from offlocal.plugin import Provider, iso, now
from offlocal.plugin.sandbox import Step
from offlocal.settings import get_api_url_variable
from offlocal.testing import cassettes
from offlocal.testing.scrubbing import Scrubber
from offlocal.testing.server import GuardedServer
from offlocal.utils.validation import validate_model

# A fixed time, so that recording an unchanged sandbox again changes no file.
_SANDBOX_CLOCK = "2027-01-04T12:00:00.000Z"
_PRODUCTION = re.compile(r"(?<![a-z])(production|prod|prd)(?![a-z])", re.I)


@dataclass(frozen=True)
class RecordingResult:
    name: str
    skip_reason: str | None = None
    """Why the step was not recorded."""


class _StepSkipped(Exception):
    pass


def record_sandbox(provider: Provider, output_directory: Path) -> list[RecordingResult]:
    """Replace the cassettes in `output_directory`: all of them or, if a step fails, none."""
    with (
        TemporaryDirectory() as temporary_directory,
        cassettes.freeze_time(_SANDBOX_CLOCK),
        closing(GuardedServer(provider, directory=Path(temporary_directory))) as server,
    ):
        server.make_approvable()
        mappings = server.parts[provider.spec.name].mappings
        recorder = _CassetteRecorder(
            provider, server, Path(temporary_directory), "the plugin's sandbox", mappings
        )
        recordings = list(recorder.run_steps())
        if failed := next((recording for recording in recordings if recording.skip_reason), None):
            raise OfflocalError(f"{failed.name} failed: {failed.skip_reason}", "No cassette was changed.")
        for old_cassette in output_directory.glob("*.yaml"):
            # The directory may hold other files too.
            if "recorded_against:" in old_cassette.read_text(encoding="utf-8", errors="replace"):
                old_cassette.unlink()
        shutil.copytree(recorder.output_directory, output_directory, dirs_exist_ok=True)
    return recordings


def record_live(
    provider: Provider,
    output_directory: Path,
    resource: Mapping[str, Any],
    environ: Mapping[str, str],
    *,
    allow_changes: bool = False,
) -> list[RecordingResult]:
    """Replace the cassettes of the steps that succeed on `resource`, which is mapped as staging.

    Nothing is approved, so the guard refuses whatever is live, public or destructive.
    """
    spec = provider.spec
    model = validate_model(spec.resource, resource, subject=f"The {spec.title} resource", noun="field")
    if model.is_live() or _PRODUCTION.search(str(list(model.fields().values()))):
        raise OfflocalError(
            f"{spec.title} {model.label()} is live or named as production.", "Record against a test resource."
        )
    variables, api_url_variable = (
        model.credential_variables() or spec.credentials,
        get_api_url_variable(spec.name),
    )
    if variables and not any(environ.get(name, "").strip() for name in variables):
        raise OfflocalError(f"{' or '.join(variables)} is not set.", "Set it to a test account's credential.")
    account_environ = {
        name: environ[name] for name in (*variables, *spec.settings, api_url_variable) if name in environ
    }
    recorded_against = (
        f"a server named by {api_url_variable}"
        if account_environ.get(api_url_variable)
        else f"a live {spec.title} account"
    )
    with (
        TemporaryDirectory() as temporary_directory,
        closing(
            GuardedServer(
                provider, directory=Path(temporary_directory), environ=account_environ, sandbox=False
            )
        ) as server,
    ):
        # Mapped as an agent, because a plugin trusts a person's claim that a resource is not production.
        ApprovalService(server.person).confirm_mapping(
            server.map(spec.name, "staging", resource, by_agent=True)
        )
        recorder = _LiveCassetteRecorder(
            provider,
            server,
            Path(temporary_directory),
            recorded_against,
            {"staging": resource},
            allow_changes,
        )
        recordings = list(recorder.run_steps())
        shutil.copytree(recorder.output_directory, output_directory, dirs_exist_ok=True)
    return recordings


@dataclass
class _CassetteRecorder:
    provider: Provider
    server: GuardedServer
    temporary_directory: Path
    recorded_against: str
    mappings: Mapping[str, Mapping[str, Any]]

    def __post_init__(self) -> None:
        self.output_directory = self.temporary_directory / "cassettes"
        self.output_directory.mkdir()
        self._secrets = [*cassettes.list_credentials(self.provider, self.server.app.settings.environ)]

    def run_steps(self) -> Iterator[RecordingResult]:
        results: dict[str, Any] = {}
        call_counts = Counter[str]()
        for step in cassettes.build_sandbox(self.provider).tour:
            call_counts[step.action] += 1
            name = (
                step.action if call_counts[step.action] == 1 else f"{step.action}-{call_counts[step.action]}"
            )
            path = self.output_directory / f"{name}.yaml"
            try:
                self._record(step.action, self.resolve_arguments(step, results), path, results)
            except _StepSkipped as skipped:
                path.unlink(missing_ok=True)
                yield RecordingResult(name, str(skipped))
            else:
                yield RecordingResult(name)

    def resolve_arguments(self, step: Step, results: Mapping[str, Any]) -> dict[str, Any]:
        try:
            return step.resolve(results)
        except LookupError, TypeError:
            raise _StepSkipped("it needs something that the earlier steps did not give") from None

    def call(self, action: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return self.server.approved(action, **arguments)

    def _record(self, action: str, arguments: dict[str, Any], path: Path, results: dict[str, Any]) -> None:
        spec, app, stored_arguments = self.provider.spec, self.server.app, dict(arguments)
        tool = app.registry.tools.get(action)
        if tool and (field := tool.parameters.secret_name) and field in arguments:
            self._secrets.append(arguments[field])
            stored_arguments[field] = cassettes.SECRET_PLACEHOLDER
        environ, clock = app.settings.environ, iso(now())
        scrubber = Scrubber(spec, self._secrets, environ.get(get_api_url_variable(spec.name)))
        options = {"decode_compressed_response": True, "before_record_response": scrubber.scrub_response}
        with (
            cassettes.freeze_time(clock),
            cassettes.use_cassette(path, scrubber, record_mode="all", **options) as cassette,
        ):
            reply = self.call(action, arguments)
        if reply["status"] != "ok":
            raise _StepSkipped(f"{reply['status']}: {reply.get('error') or reply.get('reason')}")
        results[action] = reply.get("data", reply)
        metadata = {
            "recorded_against": self.recorded_against,
            "clock": clock,
            "mappings": {name: dict(resource) for name, resource in self.mappings.items()},
            "settings": {name: environ[name] for name in spec.settings if name in environ},
            "action": action,
            "arguments": stored_arguments,
        }
        content = {"requests": cassette.requests, "responses": cassette.responses, "metadata": metadata}
        FilesystemPersister.save_cassette(path, content, yamlserializer)
        try:
            # Scrubbing can change the reply, so the one to expect comes from the scrubbed answers.
            metadata["data"] = cassettes.replay(self.provider, path)
        except AssertionError as error:
            raise _StepSkipped(f"it ran, but does not replay once scrubbed: {error}") from None
        FilesystemPersister.save_cassette(path, content, yamlserializer)


@dataclass
class _LiveCassetteRecorder(_CassetteRecorder):
    allow_changes: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.allow_changes:
            for capability in set(CAPABILITIES) - {"read"}:
                self.server.rule("block", capability=capability)

    def resolve_arguments(self, step: Step, results: Mapping[str, Any]) -> dict[str, Any]:
        if step.environment != "staging":
            raise _StepSkipped(f"it runs in {step.environment}")
        return super().resolve_arguments(step, results)

    def call(self, action: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        reply = self.server.call(action, **arguments)
        if reply.get("policy_decision") == "block" and not self.allow_changes:
            raise _StepSkipped("it is a change")
        return reply
