"""`offlocal release`, `verify` and `timeline`."""

from types import SimpleNamespace

import click
import pytest
from markdown_it import MarkdownIt

from offlocal.auth import client_detection
from offlocal.cli.previews import print_preview
from offlocal.plugin.sandbox import NEW_COMMIT
from tests.core.http.servers import respond_with_status, run_server

RELEASE = ("release", "staging", "production")


@pytest.fixture
def vercel(stack):
    state = stack.fake_providers.parts["vercel"].state
    state.deploy(None, "staging", NEW_COMMIT)
    return state


def test_a_person_approves_the_release_and_sees_its_progress(cli, vercel):
    output = cli(*RELEASE, stdin="y\n")
    expected_texts = [
        "1. deploy",
        "vercel is rolled back",
        "Approve this",
        "Step 1 of 1 succeeded",
        "healthy",
    ]
    assert sorted(expected_texts, key=output.index) == expected_texts
    assert vercel.serving == vercel.deployments[0]["id"]
    assert "There is nothing to apply." in cli(*RELEASE)


@pytest.mark.parametrize(
    ("options", "stdin", "is_coding_client", "code"),
    [((), "n\n", False, 4), ((), None, False, 3), ((), "y\n", True, 3), (("--dry-run",), "y\n", False, 0)],
)
def test_nothing_is_released_without_a_persons_yes(
    cli, vercel, monkeypatch, options, stdin, is_coding_client, code
):
    if is_coding_client:
        client = SimpleNamespace(title="Claude Code", evidence="a parent process")
        monkeypatch.setattr(client_detection, "detect_coding_client", lambda: client)
    serving_id = vercel.serving
    assert NEW_COMMIT in cli(*RELEASE, *options, stdin=stdin, code=code)
    assert vercel.serving == serving_id


def test_a_broken_release_exits_with_an_error(cli, stack, vercel):
    with run_server(respond_with_status(500)) as site:
        stack.environ["OFFLOCAL_PROBE_URL"] = f"http://{site.address}"
        assert "vercel was rolled back." in cli(*RELEASE, stdin="y\n", code=1)


@pytest.mark.parametrize(("status", "code"), [(200, 0), (500, 1), (401, 5)])
def test_the_exit_code_of_verify_follows_the_verdict(cli, stack, status, code):
    with run_server(respond_with_status(status)) as site:
        stack.environ["OFFLOCAL_PROBE_URL"] = f"http://{site.address}"
        output = cli("verify", "production", "--path", "/health", code=code)
    assert f"GET https://crm.example.com/health: {status} in" in output


def test_providers_text_stays_text_in_markdown(cli, vercel):
    branch = "a|b`` <img src=x> [c](https://example.com) **d** @e `"
    vercel.deploy("production", branch, NEW_COMMIT, minutes_ago=1)
    assert branch in cli("timeline", "production")
    tokens = MarkdownIt("commonmark").enable("table").parse(cli("timeline", "production", "--markdown"))
    spans = [child for token in tokens for child in token.children or ()]
    assert {span.type for span in spans} == {"text", "code_inline"}
    assert [span.type for span in spans if branch in span.content] == ["code_inline"]


def test_sql_is_highlighted_and_its_text_is_unchanged(capsys):
    sql = "SELECT 'a\x1b[8m',\n\t$$b$$ -- [red]c\n\nFROM t"
    with click.Context(click.Command("test"), color=True):
        print_preview({"step 1": {"sql": sql}})
        highlighted = capsys.readouterr().out
        print_preview({"step 1": {"txt": sql}})
    assert highlighted != click.unstyle(highlighted) == capsys.readouterr().out.replace("txt:", "sql:")
