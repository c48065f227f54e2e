import json
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from offlocal_vercel.sandbox.api import TOKEN
from offlocal_vercel.upload import selection
from tests.core.redaction.labelled import expand_placeholders
from tests.core.redaction.tokens import DEMO_SIGNING_KEY, build_jwt
from tests.plugins.vercel.helpers import get_last_body, stub_response

UPLOAD = "upload_vercel_deployment"


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def upload_and_list_files(server, **arguments):
    server.data(UPLOAD, environment="staging", **arguments)
    return {entry["file"] for entry in get_last_body(server)["files"]}


def assert_nothing_uploaded(server, **arguments):
    reply = server.call(UPLOAD, environment="staging", **arguments)
    assert not server.changes
    return reply


def test_only_files_that_vercel_lacks_are_sent(server, state, checkout):
    write_files(checkout, {"src/日本語.js": "one", "empty": ""})
    assert upload_and_list_files(server) == {"index.html", "src/日本語.js", "empty"}
    write_files(checkout, {"src/日本語.js": "two"})
    upload_and_list_files(server)
    sent_contents = [request.content for request in server.changes if request.url.path == "/v2/files"]
    assert sorted(sent_contents) == sorted(state.files.values()) == [b"", b"<h1>Acme</h1>\n", b"one", b"two"]


def test_sensitive_files_are_excluded_despite_ignore_negations(server, checkout):
    secrets = [".env", "app/.ENV.production", "a/b.pem", ".npmrc", "id_rsa", ".vercel/.env.preview.local"]
    write_files(checkout, dict.fromkeys([*secrets, ".offlocal/audit.log", "node_modules/a.js"], "x"))
    write_files(checkout, {".vercelignore": "!.env\n!*.pem\n"})
    assert upload_and_list_files(server) == {"index.html"}
    assert ".npmrc" in str(server.data(UPLOAD, environment="staging")["notes"])


def test_ignore_files_nest_and_neither_kind_overrides_the_other(server, checkout):
    write_files(
        checkout, dict.fromkeys(["a.log", "web/b.log", "web/keep.log", "web/out/c", "web/d.md", "web/e"], "x")
    )
    rules = {
        ".gitignore": "\ufeff*.log\r\nout/\r\n",
        "web/.gitignore": "!keep.log",
        ".vercelignore": "*.md\n!a.log",
    }
    write_files(checkout, rules)
    assert upload_and_list_files(server) == {"index.html", "web/keep.log", "web/e"}
    assert upload_and_list_files(server, directory="web") == {"keep.log", "e"}
    assert "no file" in server.call(UPLOAD, environment="staging", directory="web/out")["error"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_an_ignore_file_that_cannot_be_read_stops_the_upload(server, checkout, encoding):
    write_files(checkout, {".gitignore": "notes".encode(encoding), "notes": "x"})
    assert "UTF-8" in assert_nothing_uploaded(server)["error"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_exclude_file_and_parent_rules_apply(server, checkout):
    subprocess.run(["git", "init", "-q", checkout.parent], check=True)
    write_files(checkout.parent, {".git/info/exclude": "private\n", ".gitignore": "*.dump\n"})
    write_files(checkout, dict.fromkeys(["private/a", "new/db.dump", "new/page"], "x"))
    assert upload_and_list_files(server) == {"index.html", "new/page"}
    write_files(checkout.parent, {".gitignore": "checkout\n"})
    assert "no file" in server.call(UPLOAD, environment="staging")["error"]


def test_links_are_not_followed(server, checkout):
    write_files(checkout.parent, {"outside/note": "x"})
    with suppress(OSError):
        (checkout / "directory").symlink_to(checkout.parent / "outside", target_is_directory=True)
        (checkout / "file").symlink_to(checkout.parent / "outside" / "note")
    if not (checkout / "file").exists():
        pytest.skip("needs the right to make symbolic links")
    assert assert_nothing_uploaded(server, directory="directory")["status"] == "blocked"
    assert upload_and_list_files(server) == {"index.html"}


@pytest.mark.parametrize("directory", ["..", "a/../..", "..\\x", "/tmp", "C:\\x"])
def test_a_directory_outside_the_checkout_is_blocked(server, directory):
    assert assert_nothing_uploaded(server, directory=directory)["status"] == "blocked"


def test_the_home_directory_is_refused(server, checkout, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: checkout)
    assert "home directory" in assert_nothing_uploaded(server)["error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "secret",
    [
        "_".join(["sk", "live", "aB3dE6gH9jK2" * 2]),
        TOKEN,
        "{0}BEGIN {1}{0}\n{2}\n{0}END {1}{0}".format("-" * 5, "PRIVATE KEY", "MIIEvQIBADANBg7k" * 4),
    ],
    ids=["known format", "registered value", "private key"],
)
def test_a_credential_inside_a_file_stops_the_upload(server, checkout, secret, encoding):
    write_files(checkout, {"config.js": f"const token = `{secret}`".encode(encoding)})
    reply = assert_nothing_uploaded(server)
    assert "'config.js' contains a credential on line" in reply["error"]
    assert secret not in json.dumps(reply)


def test_a_possible_password_requires_approval(server, checkout):
    write_files(checkout, {"seed.js": 'const password = "' + "tr0ub4" + 'dor&3"'})
    reply = assert_nothing_uploaded(server)
    assert reply["status"] == "approval_required"
    assert "in seed.js (line 1)." in json.dumps(reply)
    server.rule("allow", tool=UPLOAD)
    assert upload_and_list_files(server) == {"index.html", "seed.js"}


def test_an_approval_is_bound_to_the_file_contents(server, state, checkout):
    server.approve(server.call(UPLOAD, environment="production")["approval_id"])
    write_files(checkout, {"index.html": "<h1>Acne</h1>\n"})
    assert (server.call(UPLOAD, environment="production")["status"], server.changes) == (
        "approval_required",
        [],
    )
    server.approved(UPLOAD, environment="production")
    assert list(state.files.values()) == [b"<h1>Acne</h1>\n"]


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_BYTES"])
def test_an_upload_over_a_limit_is_refused(server, checkout, monkeypatch, limit):
    monkeypatch.setattr(selection, limit, 1)
    write_files(checkout, {"second": "x"})
    assert "at most" in assert_nothing_uploaded(server)["error"]


def test_an_unselected_digest_is_not_uploaded(server):
    stub_response(
        server, "POST", "/v13/deployments", {"error": {"code": "missing_files", "missing": ["0" * 40]}}, 400
    )
    assert server.call(UPLOAD, environment="staging")["status"] == "error"
    assert {request.url.path for request in server.changes} == {"/v13/deployments"}


def test_public_keys_and_sample_values_do_not_stop_the_upload(server, checkout):
    files = {
        "client.js": f"createClient(url, '{build_jwt(iss='supabase', role='anon')}')",
        "setup.sql": f"key := '{build_jwt(DEMO_SIGNING_KEY, iss='supabase-demo', role='service_role')}'",
        "login.test.js": "const password = 'Gardenpath1!'",
        "auth.js": "clientSecret: 'dummy', placeholder: 'whsec_" + "1234567890abcdef'",
        "README.md": "postgres://app:gardenpath@localhost/shop",
        ".env.example": "PORT=3000",
    }
    write_files(checkout, files)
    assert upload_and_list_files(server) == {"index.html", *files}
    notes = str(server.data(UPLOAD, environment="staging")["notes"])
    assert "README.md (line 1), auth.js (line 1), login.test.js (line 1)." in notes


def test_a_non_build_file_with_a_credential_is_excluded(server, checkout):
    content = expand_placeholders("AUTH_SECRET={{alnum:32}}")
    write_files(checkout, dict.fromkeys([".env.example", "docker-compose.yml", "login.test.ts"], content))
    assert upload_and_list_files(server) == {"index.html"}


@pytest.mark.parametrize(
    ("name", "template", "expected_status"),
    [
        ("tests/helpers.js", "const token = '{{alnum:32}}'", "approval_required"),
        ("tests/helpers.js", "stripe('sk_live_{{alnum:24}}')", "error"),
        ("admin.js", build_jwt(iss="supabase", role="service_role"), "error"),
        ("session.js", build_jwt(sub="1"), "approval_required"),
        ("users.csv", "\n".join(f"ada,$2b$10${{{{alnum:53#{tag}}}}}" for tag in "abcd"), "approval_required"),
        ("db.js", "postgres://app:gardenpath@db.example.com/shop", "approval_required"),
    ],
    ids=["random in a test", "live key in a test", "service role", "session", "hash dump", "remote URL"],
)
def test_real_looking_values_stop_the_upload(server, checkout, name, template, expected_status):
    write_files(checkout, {name: expand_placeholders(template)})
    assert assert_nothing_uploaded(server)["status"] == expected_status
