import json
import subprocess

from offlocal.settings import find_executable
from tests.core.server.test_stdio import run_stdio_client
from tests.support.stack import get_minimal_environ


def test_the_demo_runs_every_scene_and_writes_no_user_file(tmp_path):
    environ = get_minimal_environ() | {
        "HOME": str(tmp_path),
        "OFFLOCAL_HOME": str(tmp_path / "mine"),
        "OFFLOCAL_DATABASE_URL": "nonsense",
    }
    output = subprocess.check_output(
        [*find_executable("offlocal"), "demo"], env=environ, cwd=tmp_path, encoding="utf-8"
    )
    expected_texts = [
        "Acme CRM: staging",
        "1. vercel: DATABASE_URL",
        "Nothing wrong was found",
        "Blocked",
        "Approval required",
        "1. apply_supabase_migration name=add_reminders",
        "sql: CREATE TABLE reminders",
        "Release staging to production: succeeded.",
        "not_executed",
        "offlocal stopped this command",
    ]
    assert [output.index(text) for text in expected_texts] == sorted(
        output.index(text) for text in expected_texts
    )
    assert list(tmp_path.iterdir()) == []


def test_the_config_that_serve_prints_works(tmp_path):
    command = [*find_executable("offlocal"), "demo", "--serve"]
    with subprocess.Popen(
        command, env=get_minimal_environ(), cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            config = json.loads("".join(iter(demo.stdout.readline, "}\n")) + "}")["mcpServers"][
                "offlocal-demo"
            ]
            environ = config["env"] | {"OFFLOCAL_HOME": config["args"][-1]}
            reply = run_stdio_client(
                lambda _, call: call("diagnose_environment", environment="staging"), environ, tmp_path
            )
        finally:
            demo.terminate()
    assert reply["findings"][0]["kind"] == "missing_variable"
