"""What reaches a cassette, and what a replay notices."""

import base64
import json
from datetime import timedelta

import pytest
import time_machine
import yaml
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse

from offlocal.errors import OfflocalError
from offlocal.plugin import Auth, LogLine, LogQuery, Logs, Since, iso, now, together
from offlocal.plugin.sandbox import Step
from offlocal.testing import Cassettes
from offlocal.testing.cassettes import read_metadata, replay
from offlocal.testing.recording import record_sandbox
from tests.core.testing.support import SECRET, TOKEN, build_board_provider

KEY = "_".join(["sk", "live", "4eC39HqLyjWDarjtT1zdp7dc"])
PLAIN = "nothing marks these words"


def build_peek_provider(read, respond=None, **options):
    provider = build_board_provider(Step("peek"), respond=respond, **options)

    @provider.action(capability="read")
    async def peek(call):
        return await read(call)

    return provider


def read_cassettes(directory):
    return json.dumps([yaml.safe_load(path.read_text(encoding="utf-8")) for path in directory.iterdir()])


@pytest.mark.parametrize(
    ("response", "secret"),
    [
        (JSONResponse({"said": f"bad token {TOKEN}"}), TOKEN),
        (JSONResponse({"said": f"it is {SECRET}"}), SECRET),
        (JSONResponse({"said": f"use {KEY} here"}), KEY),
        (JSONResponse({"password": PLAIN}), PLAIN),
        (JSONResponse([{"key": "greeting", "value": PLAIN}]), PLAIN),
        (JSONResponse([{"name": "GREETING", "value": PLAIN}]), PLAIN),
        (JSONResponse({"data": {"variables": {"greeting": PLAIN}}}), PLAIN),
        (JSONResponse({"env": {"GREETING": PLAIN}}), PLAIN),
        (JSONResponse({}, headers={"set-cookie": f"session={PLAIN}"}), PLAIN),
        (JSONResponse({}, headers={"x-auth-token": PLAIN}), PLAIN),
        (JSONResponse({}, headers={"x-echo": TOKEN}), TOKEN),
        (PlainTextResponse(f"first line\nexport {KEY}\n"), KEY),
    ],
)
def test_a_secret_in_an_answer_is_scrubbed(tmp_path, response, secret):
    async def respond(request):
        return response if request.url.path == "/peek" else None

    async def read(call):
        return {"text": (await call.http.request("GET", "/peek")).text}

    record_sandbox(build_peek_provider(read, respond), tmp_path)
    assert secret not in read_cassettes(tmp_path)


def test_a_secret_inside_an_encoded_file_is_scrubbed(tmp_path):
    async def respond(request):
        content = base64.b64encode(f"const key = '{KEY}';\n".encode()).decode()
        return JSONResponse({"encoding": "base64", "content": content})

    record_sandbox(build_peek_provider(lambda call: call.http.get("/file"), respond), tmp_path)
    stored = base64.b64decode(read_metadata(tmp_path / "peek.yaml")["data"]["content"])
    assert stored == b"const key = '[REDACTED]';\n"


def test_a_credential_is_scrubbed_wherever_it_is_sent(tmp_path):
    async def read(call):
        auth = Auth({"X-Pass": PLAIN, "Cookie": f"session={PLAIN}"}, {"k": call.credential()})
        return await call.http.post("/by/{}", TOKEN, form={"who": TOKEN}, auth=auth, read=True)

    record_sandbox(build_peek_provider(read), tmp_path)
    assert not [secret for secret in (TOKEN, SECRET, PLAIN) if secret in read_cassettes(tmp_path)]


def test_a_signed_link_is_scrubbed_and_still_followed(tmp_path):
    async def respond(request):
        if request.url.path == "/log":
            return RedirectResponse("https://board.example.com/stored?se=2027-01-01&sig=abc%2Bxyz%3D")
        return PlainTextResponse("one\n") if request.url.path == "/stored" else None

    async def read(call):
        return {"text": (await call.http.download("/log", tail=100)).text}

    provider = build_peek_provider(read, respond)
    record_sandbox(provider, tmp_path)
    assert "xyz" not in read_cassettes(tmp_path)
    assert replay(provider, tmp_path / "peek.yaml") == {"text": "one\n"}


def test_requests_to_one_url_are_told_apart_by_body(tmp_path):
    async def respond(request):
        return JSONResponse(await request.json()) if request.url.path == "/graphql" else None

    def build_query_reader(*names):
        return lambda call: together(*(call.http.post("/graphql", json=[item], read=True) for item in names))

    record_sandbox(build_peek_provider(build_query_reader("a", "b"), respond), tmp_path)
    assert replay(build_peek_provider(build_query_reader("b", "a")), tmp_path / "peek.yaml") == {
        "result": [["b"], ["a"]]
    }
    with pytest.raises(AssertionError, match=r'no answer to POST .*\["c"\]'):
        replay(build_peek_provider(build_query_reader("a", "c")), tmp_path / "peek.yaml")
    with pytest.raises(AssertionError, match="no longer sent"):
        replay(build_peek_provider(build_query_reader("a")), tmp_path / "peek.yaml")


def test_another_api_version_does_not_match(tmp_path):
    record_sandbox(build_board_provider(headers={"Board-Version": "1"}), tmp_path)
    with pytest.raises(AssertionError, match="no answer"):
        replay(build_board_provider(headers={"Board-Version": "2"}), tmp_path / "get_board.yaml")


def test_a_replay_does_not_go_stale(tmp_path):
    async def respond(request):
        return JSONResponse({"at": iso(now())})

    provider = build_board_provider(Step("get_board_logs", {"since": "15m"}), respond=respond)

    @provider.action(capability="read")
    async def get_board_logs(call, since: Since):
        line = await call.http.get("/logs", params={"start": iso(since)})
        return Logs(LogQuery(since=since), [LogLine(line["at"], "info", "Listening")])

    record_sandbox(provider, tmp_path)
    with time_machine.travel(now() + timedelta(days=400)):
        assert replay(provider, tmp_path / "get_board_logs.yaml")["logs"][0]["message"] == "Listening"


def test_the_suite_notices_a_missing_cassette_and_a_changed_reply(tmp_path):
    def build_suite(provider):
        return type("Suite", (Cassettes,), {"provider": provider, "folder": tmp_path})()

    async def read_wrapped_board(call):
        return {"board": await call.http.get("/board")}

    record_sandbox(build_peek_provider(lambda call: call.http.get("/board")), tmp_path)
    with pytest.raises(AssertionError, match="The reply is now"):
        build_suite(build_peek_provider(read_wrapped_board)).test_replay(tmp_path / "peek.yaml")
    (tmp_path / "peek.yaml").unlink()
    with pytest.raises(AssertionError, match="No cassette for peek"):
        build_suite(build_peek_provider(read_wrapped_board)).test_every_action_has_a_cassette()


def test_a_failed_recording_changes_no_file(tmp_path):
    async def respond(request):
        return JSONResponse({}, 404) if request.url.path == "/gone" else None

    record_sandbox(build_board_provider(), tmp_path)
    before = read_cassettes(tmp_path)
    with pytest.raises(OfflocalError, match="peek failed"):
        record_sandbox(build_peek_provider(lambda call: call.http.get("/gone"), respond), tmp_path)
    assert read_cassettes(tmp_path) == before


def test_recording_again_removes_only_cassettes_of_steps_that_are_gone(tmp_path):
    (tmp_path / "notes.yaml").write_text("mine: true\n", encoding="utf-8")
    record_sandbox(build_peek_provider(lambda call: call.http.get("/board")), tmp_path)
    record_sandbox(build_board_provider(), tmp_path)
    assert {path.stem for path in tmp_path.iterdir()} == {"get_board", "notes", "set_board_variable"}
