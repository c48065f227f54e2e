import os
import sys
import threading

import keyring
import pytest
from keyring.backends import fail, null

from offlocal.auth.keyring import build_secret_key
from offlocal.cli import keyring_prompt

VALUE = "plain" + "value12345"
CONFIG = "projects: {acme: {environments: {staging: {vercel: {project: acme-web}}, production: }}}"


@pytest.mark.parametrize(
    "stdin_data", [f"{VALUE}\n".encode(), f"{VALUE}\r\n".encode("utf-16"), f" {VALUE}".encode("utf-8-sig")]
)
def test_a_token_is_stored_only_for_its_account(machine, stdin_data):
    credentials = machine.context.app.credentials
    output = machine.run("login", "vercel", "--account", "Client_A", stdin=stdin_data).output
    assert (credentials.find("VERCEL_TOKEN", "client-a"), credentials.find("VERCEL_TOKEN", None)) == (
        VALUE,
        None,
    )
    listing = machine.run("login").output
    assert "VERCEL_TOKEN__CLIENT_A" in listing
    assert VALUE not in output + listing
    assert machine.run_json("logout", "vercel")["removed"] == []
    machine.run("logout", "vercel", "--account", "client-a")
    assert keyring.get_password("offlocal", "VERCEL_TOKEN__CLIENT_A") is None


def test_login_asks_which_of_several_credentials_to_store(machine):
    assert "--variable" in machine.run("login", "stripe", stdin=VALUE, code=1).output
    output = machine.run("login", "stripe", terminal=True, stdin=f"live\n{VALUE}\n").output
    assert VALUE not in output
    assert machine.context.app.credentials.keyring.list_names() == ["STRIPE_LIVE_SECRET_KEY"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("login", "github", VALUE),
        ("secret", "set", "A", VALUE, "-e", "staging"),
        ("secret", "set", f"A={VALUE}", "-e", "staging"),
    ],
)
def test_a_value_is_never_taken_from_an_argument(machine, arguments):
    output = machine.run(*arguments, stdin="other", code=1).output
    assert "never taken from the command line" in output
    assert VALUE not in output


@pytest.mark.parametrize(
    "stdin_data",
    ["", "two\nlines", f'"{VALUE}"', f"GITHUB_TOKEN={VALUE}", pytest.param("x" * 70_000, id="long")],
)
def test_invalid_tokens_are_not_stored(machine, stdin_data):
    machine.run("login", "github", stdin=stdin_data, code=1)
    assert machine.context.app.credentials.keyring.list_names() == []


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring])
def test_an_unusable_keyring_is_reported(machine, monkeypatch, backend):
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend())
    assert "keyring cannot be used" in machine.run("login", "github", stdin=VALUE, code=1).output
    assert machine.context.app.credentials.keyring.list_names() == []


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX terminal")
@pytest.mark.parametrize(
    ("stdin_data", "value"),
    [
        ("one\rtwo\r", "one\ntwo"),
        pytest.param("x" * 5000 + "\r", "x" * 5000, id="long"),
        ("wrong\x15ké\x7fey\r", "key"),
        ("\x04", ""),
    ],
)
def test_the_hidden_prompt_does_not_truncate_pasted_input(monkeypatch, stdin_data, value):
    master_descriptor, terminal = os.openpty()
    paste = threading.Thread(target=os.write, args=(master_descriptor, stdin_data.encode()), daemon=True)
    monkeypatch.setattr(keyring_prompt.click, "echo", lambda label="", **_: label and paste.start())
    with os.fdopen(terminal, encoding="utf-8") as stream, os.fdopen(master_descriptor, "rb"):
        monkeypatch.setattr(sys, "stdin", stream)
        assert keyring_prompt.prompt_hidden("KEY") == value


def test_a_secret_keeps_its_lines_and_is_written_to_no_file(machine):
    machine.apply_config(CONFIG)
    machine.run("secret", "set", "KEY", "-e", "staging", stdin=f" {VALUE}\nsecond\n")
    entry = build_secret_key(machine.get_environment("staging").environment.id, "KEY")
    assert keyring.get_password("offlocal", entry) == f" {VALUE}\nsecond"
    assert machine.run_json("secret", "list")["secrets"] == [
        {"project": "acme", "environment": "staging", "name": "KEY"}
    ]
    files = [
        path for directory in (machine.home, machine.user) for path in directory.rglob("*") if path.is_file()
    ]
    assert not [path for path in files if VALUE.encode() in path.read_bytes()]
    machine.run("secret", "remove", "KEY", "-e", "production", code=1)
    machine.run("secret", "remove", "KEY", "-e", "staging")
    assert keyring.get_password("offlocal", entry) is None


def test_an_agent_uses_a_secret_by_name_in_its_environment_alone(machine, sandbox):
    sandbox.create_sample_project(machine.context)
    machine.run("secret", "set", "KEY", "-e", "staging", stdin=VALUE)
    call = ("call", "set_vercel_env_var", "--args")
    arguments = '{"environment": "%s", "key": "NEW_KEY", "value_from": "KEY"}'
    assert VALUE not in machine.run(*call, arguments % "staging").output
    assert "No secret" in machine.run(*call, arguments % "production", code=1).output
