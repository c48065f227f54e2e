"""Published MCP servers as upstreams. `.ci/install-upstreams` installs them."""

import json
import shutil
import subprocess

import psycopg
import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from tests.plugins.gateway.conftest import serve_application
from tests.support.node import CHECKOUT, build_node_command, find_node

DIRECTORY = CHECKOUT / ".tools" / "upstreams"


def find_server(name, directory="node_modules/.bin"):
    if not (path := shutil.which(name, path=DIRECTORY / directory)):
        pytest.skip(f"needs {name}: run .ci/install-upstreams")
    return [find_node(), path] if directory.startswith("node") else [path]


def get_capabilities(gateway, name):
    tools = gateway.machine.run_json("upstream", "list", name)["tools"]
    return {tool["action"].removeprefix(f"{name}_"): tool["capability"] for tool in tools}


def test_filesystem_with_a_directory_for_each_environment(gateway, tmp_path):
    command = build_node_command("mcp-server-filesystem")
    for environment in ("staging", "production"):
        (tmp_path / environment).mkdir()
    gateway.add("files", [*command, str(tmp_path / "staging")])
    gateway.map("files", "staging")
    gateway.map("files", "production", args=[*command[1:], str(tmp_path / "production")])

    def write_file(environment, directory):
        path = str(tmp_path / directory / "a.txt")
        return gateway.perform("files_write_file", environment, path=path, content="text")["status"]

    assert write_file("staging", "staging") == "ok"
    assert write_file("staging", "production") == "error"
    assert write_file("production", "production") == "approval_required"
    assert not list((tmp_path / "production").iterdir())
    reply = gateway.perform("files_read_text_file", "staging", path=str(tmp_path / "staging" / "a.txt"))
    assert reply["data"] == {"text": "text"}


def test_git_with_a_pinned_repository(gateway, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "repository"], check=True)
    (tmp_path / "repository" / "new.txt").touch()
    gateway.add("git", find_server("mcp-server-git", "mcp-server-git/bin"))
    gateway.map("git", "production", arguments={"repo_path": str(tmp_path / "repository")})
    assert "new.txt" in gateway.perform("git_git_status", "production")["data"]["text"]
    assert gateway.perform("git_git_add", "production", files=["new.txt"])["status"] == "approval_required"
    assert gateway.perform("git_git_reset", "production")["status"] == "blocked"


def test_everything_masks_its_environment_and_omits_images(gateway, monkeypatch):
    monkeypatch.setenv("DEMO_VALUE", "plain-words-only-credential")
    gateway.add("everything", find_server("mcp-server-everything"), "--env", "DEMO_VALUE")
    gateway.map("everything", "development")
    assert "5" in gateway.perform("everything_get-sum", "development", a=2, b=3)["data"]["text"]
    text = gateway.perform("everything_get-env", "development")["data"]["text"]
    assert "DEMO_VALUE" in text
    assert "plain-words" not in text
    assert "image" in gateway.perform("everything_get-tiny-image", "development")["data"]["omitted"]


def test_postgres_explain_query_cannot_write_as_a_read(gateway, postgres, monkeypatch):
    monkeypatch.setenv("DATABASE_URI", url := postgres.create_database())
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("create table items as select 41 + 1 as id")
        gateway.add("pg", find_server("postgres-mcp", "postgres-mcp/bin"), "--env", "DATABASE_URI")
        gateway.map("pg", "production")
        assert (
            "42"
            in gateway.perform("pg_execute_sql", "production", sql="select id from items")["data"]["text"]
        )
        for sql, status in (
            ("delete from items", "blocked"),
            ("insert into items values (1)", "approval_required"),
        ):
            assert (
                gateway.perform("pg_explain_query", "production", sql=sql, analyze=True)["status"] == status
            )
        assert connection.execute("select count(*) from items").fetchone() == (1,)
        gateway.approve(gateway.perform("pg_execute_sql", "production", sql=sql))
        assert gateway.perform("pg_execute_sql", "production", sql=sql)["status"] == "ok"
        assert connection.execute("select count(*) from items").fetchone() == (2,)


def test_supabase_with_project_id_pinned_for_two_environments(gateway, monkeypatch):
    queries = []

    async def run_query(request):
        queries.append((request.path_params["ref"], json.loads(await request.body())["query"]))
        return JSONResponse([{"id": 1}], 201)

    monkeypatch.setenv("SUPABASE_ACCESS_TOKEN", "plain-words-only-credential")
    api = Starlette(routes=[Route("/v1/projects/{ref}/database/query", run_query, methods=["POST"])])
    with serve_application(api) as url:
        options = ["--api-url", url, "--content-api-url", url, "--features", "database,branching"]
        gateway.add(
            "supabase_mcp", [*find_server("mcp-server-supabase"), *options], "--env", "SUPABASE_ACCESS_TOKEN"
        )
        gateway.map("supabase_mcp", "staging", arguments={"project_id": "s" * 20})
        gateway.map("supabase_mcp", "production", arguments={"project_id": "p" * 20})
        insert = "insert into t values (1)"
        statuses = [
            gateway.perform("supabase_mcp_execute_sql", environment, query=sql)["status"]
            for environment, sql in (("staging", insert), ("production", insert), ("production", "select 1"))
        ]
        assert statuses == ["ok", "approval_required", "ok"]
        assert queries == [("s" * 20, insert), ("p" * 20, "select 1")]
        assert (
            gateway.perform("supabase_mcp_merge_branch", "staging", branch_id="b")["status"]
            == "approval_required"
        )
    assert get_capabilities(gateway, "supabase_mcp")["apply_migration"] == "write"
