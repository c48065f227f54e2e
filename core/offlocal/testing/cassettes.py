"""Replay cassettes. Each holds one call: its mapping, its arguments, its requests and the reply."""

import re
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import httpx
import pytest
import time_machine
import vcr
from vcr.persisters.filesystem import FilesystemPersister
from vcr.serializers import yamlserializer

from offlocal.plugin import Provider, to_datetime
from offlocal.plugin.sandbox import SandboxPart
from offlocal.testing.scrubbing import Scrubber
from offlocal.testing.server import GuardedServer

SECRET_PLACEHOLDER = "stands-in-for-a-secret-argument"
RECORD_COMMAND = "python -m offlocal.testing.record"
_NUMBER_SUFFIX = re.compile(r"-\d+$")


class Cassettes:
    """Subclass it in a test file, and set `provider` and `folder`, the directory of its cassettes."""

    provider: ClassVar[Provider]
    folder: ClassVar[Path]

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "cassette" in metafunc.fixturenames:
            metafunc.parametrize("cassette", sorted(self.folder.glob("*.yaml")), ids=lambda path: path.stem)

    def test_every_action_has_a_cassette(self) -> None:
        recorded = {_NUMBER_SUFFIX.sub("", path.stem) for path in self.folder.glob("*.yaml")}
        missing = [action.name for action in self.provider.spec.actions if action.name not in recorded]
        assert not missing, (
            f"No cassette for {', '.join(missing)}. Run {RECORD_COMMAND} {self.provider.spec.name}"
        )

    def test_replay(self, cassette: Path) -> None:
        metadata = read_metadata(cassette)
        assert metadata["action"] == _NUMBER_SUFFIX.sub("", cassette.stem), (
            f"it holds a call of {metadata['action']}"
        )
        assert metadata["recorded_against"], "it does not say what it was recorded against"
        data = replay(self.provider, cassette)
        assert data == metadata["data"], f"The reply is now {data}, but was {metadata['data']}"


def read_metadata(path: Path) -> dict[str, Any]:
    metadata: dict[str, Any] = FilesystemPersister.load_cassette(path, yamlserializer)[2]
    return metadata


def replay(provider: Provider, path: Path) -> Any:
    """Make the cassette's call again, with nothing but the cassette to answer it. Returns the data."""
    metadata, part = read_metadata(path), build_sandbox(provider)
    scrubber = Scrubber(provider.spec, [SECRET_PLACEHOLDER, *list_credentials(provider, part.credentials)])
    unmatched_requests: list[str] = []

    def record_miss(request: httpx.Request) -> None:
        vcr_request = vcr.request.Request(request.method, str(request.url), request.content, request.headers)
        if not cassette.can_play_response_for(vcr_request):
            scrubbed = scrubber.scrub_request(vcr_request)
            unmatched_requests.append(f"{scrubbed.method} {scrubbed.uri} {scrubbed.body[:500]!r}")

    with (
        TemporaryDirectory() as directory,
        freeze_time(metadata["clock"]),
        closing(
            GuardedServer(
                provider,
                directory=Path(directory),
                environ={**part.credentials, **metadata["settings"]},
                sandbox=False,
                network=httpx.MockTransport(lambda _: httpx.Response(599)),
            )
        ) as server,
        use_cassette(path, scrubber, record_mode="none") as cassette,
    ):
        for environment, resource in metadata["mappings"].items():
            server.map(provider.spec.name, environment, resource)
        server.make_approvable()
        server.intercept(record_miss)
        reply = server.approved(metadata["action"], **metadata["arguments"])
        assert not unmatched_requests, f"{path.name} has no answer to {unmatched_requests[0]}"
        assert reply["status"] == "ok", str(reply)
        assert cassette.all_played, f"{path.name} holds a request that is no longer sent"
        return reply.get("data", reply)


def use_cassette(path: Path, scrubber: Scrubber, **options: Any) -> Any:
    # GraphQL requests differ in nothing but their body.
    return vcr.VCR().use_cassette(
        path,
        match_on=("method", "scheme", "host", "port", "path", "query", "headers", "body"),
        before_record_request=scrubber.scrub_request,
        skip_patchers=set(vcr.patch.PATCHER_NAMES) - {"httpx"},
        **options,
    )


def freeze_time(moment: str) -> AbstractContextManager[Any]:
    """With the same time at recording and at replay, a request may hold the time and no log goes stale."""
    return time_machine.travel(to_datetime(moment).timestamp(), tick=False)


def build_sandbox(provider: Provider) -> SandboxPart:
    part: SandboxPart = vars(provider)["offlocal_build_sandbox"]()
    return part


def list_credentials(provider: Provider, environ: Mapping[str, str]) -> Iterable[str]:
    return [environ[name].strip() for name in provider.spec.credentials if environ.get(name, "").strip()]
