"""The recording command. Sandboxes on loopback replace live accounts."""

import json
from contextlib import ExitStack
from importlib import import_module
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from starlette.middleware.gzip import GZipMiddleware

from offlocal.testing.cassettes import build_sandbox, read_metadata, replay
from offlocal.testing.record import record
from tests.core.testing.support import serve_on_loopback


class Account:
    def __init__(self, name, directory, stack):
        self.name, self.directory = name, directory / name
        self.provider = import_module(f"offlocal_{name}").provider
        self.part = build_sandbox(self.provider)
        address, self.requests = stack.enter_context(serve_on_loopback(GZipMiddleware(self.part.app, 1)))
        self.environ = {
            **dict.fromkeys([*self.provider.spec.credentials, *self.provider.spec.settings]),
            **self.part.credentials,
            f"OFFLOCAL_{name.upper()}_API_URL": address + urlsplit(self.provider.spec.base_url).path,
        }

    def record(self, *options, resource=None):
        live = json.dumps(resource or self.part.mappings["staging"])
        arguments = [self.name, "--into", str(self.directory.parent), "--live", live, *options]
        return CliRunner().invoke(record, arguments, env=self.environ, catch_exceptions=False)

    def list_recorded(self):
        return {path.stem for path in self.directory.glob("*.yaml")}


@pytest.fixture
def account(tmp_path):
    with ExitStack() as stack:
        yield lambda name: Account(name, tmp_path, stack)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("github", "get_github_job_log"),
        ("railway", "list_railway_env_vars"),
        ("stripe", "list_stripe_products"),
        ("supabase", "get_supabase_logs"),
        ("vercel", "get_vercel_deployment_logs"),
    ],
)
def test_an_account_is_only_read_by_default(account, name, read):
    live = account(name)
    result = live.record()
    assert result.exit_code == 0, result.output
    assert "it is a change" in result.output
    assert "does not replay" not in result.output
    assert not live.list_recorded() & {item.name for item in live.provider.spec.actions if not item.read_only}
    assert all(
        method == "GET"
        or path.endswith(
            ("/query", "/graphql/v2", "/observability/events", "/observability/metrics", "/advisors/run")
        )
        for method, path in live.requests
    )
    metadata = read_metadata(live.directory / f"{read}.yaml")
    assert metadata["recorded_against"] == f"a server named by OFFLOCAL_{name.upper()}_API_URL"
    assert replay(live.provider, live.directory / f"{read}.yaml") == metadata["data"]
    text = "".join(path.read_text(encoding="utf-8") for path in live.directory.iterdir())
    assert not [
        fragment
        for fragment in ("127.0.0.1", "!!binary", *live.part.credentials.values())
        if fragment in text
    ]


def test_changes_take_an_option_and_never_reach_production(account):
    live = account("vercel")
    assert live.record("--allow-changes").exit_code == 0
    assert {"set_vercel_env_var", "create_vercel_deployment"} <= live.list_recorded()
    assert not [path for method, path in live.requests if method == "DELETE" or "/rollback/" in path]
    assert not [path for _, path in live.requests if "/promote/" in path]


@pytest.mark.parametrize(
    ("name", "resource"),
    [("stripe", {"mode": "live"}), ("vercel", {"projectId": "prj_acmeweb", "target": "production"})],
)
def test_production_and_live_mode_are_refused(account, name, resource):
    live = account(name)
    result = live.record("--allow-changes", resource=resource)
    assert (result.exit_code, live.requests) == (1, [])
    assert "is live or named as production" in result.output


def test_a_production_environment_that_is_given_by_id_is_not_changed(account):
    live = account("railway")
    assert live.record("--allow-changes", resource=live.part.mappings["production"]).exit_code == 0
    assert not live.list_recorded() & {item.name for item in live.provider.spec.actions if not item.read_only}


@pytest.mark.parametrize(("token", "message"), [(None, "VERCEL_TOKEN is not set"), ("wrong", "No step")])
def test_a_bad_credential_leaves_the_cassettes_alone(account, token, message):
    live = account("vercel")
    live.directory.mkdir()
    (live.directory / "get_vercel_logs.yaml").write_text("kept", encoding="utf-8")
    live.environ["VERCEL_TOKEN"] = token
    result = live.record()
    assert (result.exit_code, message in result.output) == (1, True)
    assert [path.read_text(encoding="utf-8") for path in live.directory.iterdir()] == ["kept"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["vercl"], "Did you mean 'vercel'?"),
        (["--live", "{}"], "exactly one PROVIDER"),
        (["vercel", "--allow-changes"], "goes with --live"),
        (["vercel", "--live", "{"], "not JSON"),
        (["stripe", "--live", '{"mod": "test"}'], "'mode'"),
    ],
)
def test_bad_input_is_explained(tmp_path, arguments, message):
    result = CliRunner().invoke(record, [*arguments, "--into", str(tmp_path)], catch_exceptions=False)
    assert result.exit_code != 0
    assert message in result.output
    assert not list(tmp_path.iterdir())


def test_recording_a_sandbox_twice_gives_the_same_files(tmp_path):
    for directory in ("one", "two"):
        assert CliRunner().invoke(record, ["supabase", "--into", str(tmp_path / directory)]).exit_code == 0
    first, second = (
        {path.name: path.read_bytes() for path in directory.rglob("*.yaml")}
        for directory in tmp_path.iterdir()
    )
    assert first
    assert first == second
