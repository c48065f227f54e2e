import hashlib
import json

import pytest

from offlocal_github.sandbox import serializers
from tests.plugins.github.helpers import FAKE_TOKEN, REPO, call_staging, get_data, get_requests, stub_response


def test_the_readme_is_decoded(server):
    assert get_data(server, "get_github_repo_readme")["content"].startswith("# Acme CRM\n\nContacts")


@pytest.mark.parametrize("path", ["", ".", "/", "./"])
def test_the_root_is_listed_without_a_trailing_slash(server, path):
    files = get_data(server, "list_github_repo_files", path=path)["files"]
    assert [(file["path"], file["type"]) for file in files] == [
        ("README.md", "file"),
        ("package.json", "file"),
        ("src", "dir"),
    ]
    assert "short-lived" not in str(files)


@pytest.mark.parametrize("path", ["src/", "/src", "./src", "src/db.ts"])
def test_usual_forms_of_a_path(server, path):
    assert [file["path"] for file in get_data(server, "list_github_repo_files", path=path)["files"]] == [
        "src/db.ts"
    ]


@pytest.mark.parametrize("action", ["list_github_repo_files", "get_github_file"])
@pytest.mark.parametrize("path", ["../../other/contents", "src/../../..", "..", "..\\other", "/../x"])
def test_a_path_cannot_leave_the_repository(server, action, path):
    assert call_staging(server, action, path=path)["status"] == "blocked"
    assert server.exchanges == []


@pytest.mark.parametrize("path", ["a b?ref=x#1.md", "%2e%2e/x", "app/[id]/{page}.tsx", "日本語.md"])
def test_special_characters_in_a_path_are_escaped(server, state, path):
    state.files[path] = b"here"
    assert get_data(server, "get_github_file", path=path)["content"] == "here"
    assert get_requests(server)[0].url.query == b""


def test_reads_follow_the_mapped_branch(server):
    server.map("github", "staging", {"repo": "acme/crm", "branch": "feature/export"}, kind="staging")
    get_data(server, "get_github_repo_readme")
    get_data(server, "list_github_repo_files")
    get_data(server, "get_github_file", path="src/db.ts")
    assert [request.url.params["ref"] for request in get_requests(server)] == ["feature/export"] * 3
    get_data(server, "list_github_checks")
    assert f"{REPO}/commits/feature/export/status" in [request.url.path for request in get_requests(server)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_common_encodings_and_newlines_are_decoded(server, state, encoding, newline):
    state.files["notes.txt"] = f"café{newline}\t日本語{newline}".encode(encoding)
    assert get_data(server, "get_github_file", path="notes.txt")["content"] == "café\n\t日本語\n"


def test_legacy_encodings_and_binary_files_are_named(server, state):
    state.files |= {"old.txt": "a small café".encode("latin-1"), "logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"}
    assert "not valid Unicode" in get_data(server, "get_github_file", path="old.txt")["limitation"]
    logo = get_data(server, "get_github_file", path="logo.png")
    assert "binary" in logo["limitation"]
    assert "content" not in logo


def test_an_empty_file_is_empty_text(server, state):
    state.files[".keep"] = b""
    assert get_data(server, "get_github_file", path=".keep")["content"] == ""


@pytest.mark.parametrize("line", ['say "{}" 日本語\n', "word{} "])
def test_a_long_file_is_complete_across_pages(server, state, line):
    text = "".join(line.format(number) for number in range(4000))
    state.files["long.txt"] = text.encode()
    pages, cursor = [], None
    while cursor or not pages:
        reply = call_staging(server, "get_github_file", path="long.txt", cursor=cursor)
        assert len(json.dumps(reply, ensure_ascii=False, separators=(",", ":")).encode()) <= 16_000
        pages.append(reply["data"]["content"])
        cursor = reply["data"].get("next_cursor")
    assert len(pages) > 1
    assert "".join(pages) == text


def test_start_line_selects_the_first_returned_line(server):
    assert get_data(server, "get_github_file", path="src/db.ts", start_line=3)["content"].startswith(
        "export const"
    )
    assert "only 3 lines" in call_staging(server, "get_github_file", path="src/db.ts", start_line=9)["error"]


def test_a_cursor_inside_a_secret_shows_none_of_it(server, state):
    state.files["config.txt"] = f"use {FAKE_TOKEN} here".encode()
    assert (
        FAKE_TOKEN[-12:] not in get_data(server, "get_github_file", path="config.txt", cursor="10")["content"]
    )


def test_a_file_over_one_megabyte_is_read_raw(server, state):
    state.files["data.csv"] = b"1,2\n" * 300_000 + b"last\n"
    assert get_data(server, "get_github_file", path="data.csv", start_line=300_001)["content"] == "last\n"


def test_a_file_past_the_limit_is_not_downloaded(server, state):
    state.files["dump.sql"] = bytes(5 * 2**20)
    assert "over 4 MiB" in get_data(server, "get_github_file", path="dump.sql")["limitation"]
    assert len(server.exchanges) == 1


def test_malformed_content_is_an_error_and_not_other_text(server):
    stub_response(
        server, "/readme", json=serializers.serialize_file("README.md", b"x") | {"content": "aGkK..."}
    )
    assert "not valid base64" in call_staging(server, "get_github_repo_readme")["error"]


def test_reading_a_directory_as_a_file_is_an_error(server):
    assert "is a directory" in call_staging(server, "get_github_file", path="src")["error"]


def test_a_submodule_is_not_listed_as_a_file(server):
    stub_response(
        server, "/contents", json=[serializers.serialize_entry("vendor", b"") | {"download_url": None}]
    )
    assert get_data(server, "list_github_repo_files")["files"] == [{"path": "vendor", "type": "submodule"}]


def test_a_truncated_directory_has_a_limitation_and_search_finds_the_rest(server, state):
    state.files |= {f"many/{number:04}.txt": b"x" for number in range(1050)}
    assert "1000 entries" in get_data(server, "list_github_repo_files", path="many")["limitation"]
    page = get_data(server, "find_github_files", pattern="many/*", cursor="1000")
    assert (page["total"], page["paths"][-1], page.get("next_cursor")) == (1050, "many/1049.txt", None)


def test_a_truncated_tree_has_a_limitation(server):
    stub_response(server, "/git/trees/main", json={"sha": "a", "tree": [], "truncated": True})
    assert "too large" in get_data(server, "find_github_files", pattern="db")["limitation"]


def test_an_empty_file_without_a_download_link_is_no_submodule(server):
    empty = {"type": "file", "size": 0, "download_url": None}
    blob = hashlib.sha1(b"blob 0\0").hexdigest()
    stub_response(
        server, "/contents", json=[empty | {"path": "a", "sha": blob}, empty | {"path": "b", "sha": "1" * 40}]
    )
    assert [item["type"] for item in get_data(server, "list_github_repo_files")["files"]] == [
        "file",
        "submodule",
    ]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("app/[lang]/**", ["app/[lang]/[...slug]/page.tsx", "app/[lang]/layout.tsx"]),
        ("APP/[lang]/*.tsx", ["app/[lang]/layout.tsx"]),
        ("[...slug]", ["app/[lang]/[...slug]/page.tsx"]),
        ("*.[jt]s", ["src/db.ts"]),
        ("src/**/*.{ts,tsx}", ["src/db.ts"]),
        ("layout", ["app/[lang]/layout.tsx", "app/l/layout.tsx"]),
    ],
)
def test_route_parameters_in_a_pattern_are_literal(server, state, pattern, expected):
    paths = ["app/[lang]/layout.tsx", "app/[lang]/[...slug]/page.tsx", "app/l/layout.tsx"]
    state.files |= dict.fromkeys(paths, b"x")
    assert get_data(server, "find_github_files", pattern=pattern)["paths"] == expected
