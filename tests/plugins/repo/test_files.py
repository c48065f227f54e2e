import os
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from offlocal.plugin import OfflocalError
from offlocal.redaction import MASK, Redactor, is_sensitive_path
from offlocal_repo.repository import RepoResource, Repository
from offlocal_repo.settings import Settings
from offlocal_repo.text import render_lines, split_lines
from tests.plugins.repo.support import (
    APP_SOURCE,
    KEY,
    TOKEN,
    assert_failed,
    build_creation_patch,
    iterate_pages,
    posix_only,
)

SENSITIVE = """
    .env .ENV .env.local api/.Env.Production .envrc prod.env .env.example.bak/x .dev.vars .git/config
    .GIT/HEAD .git./config .offlocal/config.yaml .runtime-mcp.json certs/Server.PEM tls.key id_rsa
    deploy/id_ed25519 .ssh/config .npmrc .mcp.json .cursor/mcp.json .vscode/MCP.json .codex/config.toml
    .claude/settings.local.json .gemini/settings.json opencode.json terraform.tfstate.backup
    .env.example.local .env.sample.production
""".split()  # noqa: SIM905
NON_SENSITIVE = """
    .env.example .env.sample .env.local.example .env.template .envrc.example .gitignore .github/ci.yml env.py
    src/environment.ts src/env.d.ts id_rsa.pub keyboard.py src/key.ts secrets.py credentials.py docs/mcp.md
    example.env id_rsa_parser.py .env.example.md
""".split()  # noqa: SIM905


def test_sensitive_names():
    assert [name for name in SENSITIVE if not is_sensitive_path(name)] == []
    assert [name for name in NON_SENSITIVE if is_sensitive_path(name)] == []


def test_sensitive_files_are_refused_and_left_out_everywhere(server, repo):
    names = [".env", "api/.ENV.local", "tls.key", ".mcp.json"]
    repo.commit(dict.fromkeys([*names, ".env.example"], "PORT=1\n"))
    repo.write_files(dict.fromkeys(names, "PORT=2\n"))
    repo.run_git("add", ".env")
    for name in [*names, ".git/config", "./.env", "api\\.ENV.local"]:
        assert "sensitive" in assert_failed(server.call("repo_read_file", path=name))
        assert "sensitive" in assert_failed(
            server.call("repo_apply_patch", patch=build_creation_patch(name, "x"))
        )
    assert server.data("repo_list_files")["files"] == [
        ".env.example",
        ".gitignore",
        "README.md",
        "src/app.py",
    ]
    assert [item["path"] for item in server.data("repo_search_code", query="PORT")["matches"]] == [
        ".env.example"
    ]
    assert server.data("repo_git_status")["changes"] == []
    assert server.data("repo_git_diff")["diff"] == server.data("repo_git_diff", staged=True)["diff"] == ""


def test_the_audit_log_is_hidden_inside_the_repository(start_server, repo):
    server = start_server(AUDIT_LOG=str(repo.root / "calls.jsonl"))
    server.data("repo_git_status")
    assert (repo.root / "calls.jsonl").exists()
    assert server.data("repo_git_status")["clean"]
    assert "sensitive" in assert_failed(server.call("repo_read_file", path="calls.jsonl"))
    rotated_name = "calls-20270108T120000000000Z.jsonl"
    (repo.root / "calls.jsonl").rename(repo.root / rotated_name)
    assert server.data("repo_git_status")["clean"]
    assert "sensitive" in assert_failed(server.call("repo_read_file", path=rotated_name))


def test_a_git_directory_of_any_name_is_hidden(server, repo):
    (repo.root / ".git").rename(repo.root / "meta")
    repo.write_files({".git": "gitdir: meta\n", "meta/offlocal/calls.txt": "needle\n"})
    assert_directory_is_hidden(server, "meta/offlocal")


def test_the_home_directory_is_hidden(repo):
    home = repo.root / "state"
    repo.write_files({"state/calls.txt": "needle\n"})
    call = SimpleNamespace(
        environ={},
        resource=RepoResource(),
        checkout=repo.root,
        home=home,
        max_bytes=1000,
        redactor=Redactor(),
    )
    assert Repository.from_call(call).is_hidden("State/calls.txt")
    call.resource = RepoResource(root="state")
    with pytest.raises(OfflocalError, match="own data directory"):
        Repository.from_call(call)


def assert_directory_is_hidden(server, directory):
    assert "sensitive" in assert_failed(server.call("repo_read_file", path=f"{directory}/calls.txt"))
    patch = build_creation_patch(f"{directory}/new.txt", "x")
    assert "sensitive" in assert_failed(server.call("repo_apply_patch", patch=patch))
    assert server.data("repo_list_files")["files"] == [".gitignore", "README.md", "src/app.py"]
    assert server.data("repo_search_code", query="needle")["matches"] == []
    assert server.data("repo_git_status")["clean"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("app/[lang]/**", ["app/[lang]/page.tsx"]),
        ("[[...slug]]", ["app/(shop)/[[...slug]]/page.tsx"]),
        ("app/(shop)/**", ["app/(shop)/[[...slug]]/page.tsx"]),
        ("[q].ts", ["app/[q].ts"]),
        ("[pq].[jt]s", ["app/q.ts"]),
    ],
)
def test_route_parameters_in_globs_are_literal(server, repo, pattern, expected):
    paths = [
        "app/(shop)/[[...slug]]/page.tsx",
        "app/[lang]/page.tsx",
        "app/[q].ts",
        "app/l/page.tsx",
        "app/q.ts",
    ]
    repo.commit(dict.fromkeys(paths, "needle\n"))
    remaining = [path for path in paths if path not in expected]
    for filters, files in [({"include": [pattern]}, expected), ({"exclude": [pattern]}, remaining)]:
        assert server.data("repo_list_files", path="app", **filters)["files"] == files
        matches = server.data("repo_search_code", query="needle", **filters)["matches"]
        assert [match["path"] for match in matches] == files


def test_paths_stay_inside(server, repo):
    outside = repo.root.parent / "outside.txt"
    outside.write_text("outside\n", encoding="utf-8")
    for path in [
        "../outside.txt",
        "src/../../outside.txt",
        "..\\outside.txt",
        str(outside),
        "C:\\outside.txt",
    ]:
        for tool in ("repo_read_file", "repo_list_files", "repo_git_diff"):
            assert server.call(tool, path=path)["status"] == "blocked"
        assert (
            server.call("repo_apply_patch", patch=build_creation_patch(path, "x").replace("b/", "", 1))[
                "status"
            ]
            == "blocked"
        )
    assert server.call("repo_list_files", include=["../*"])["status"] == "blocked"
    assert "control" in assert_failed(server.call("repo_read_file", path="README.md\0"))


@posix_only
def test_links_are_not_followed(server, repo):
    repo.commit({"lib/notes.txt": "old\n"})
    link_target = (repo.root / "lib").rename(repo.root.parent / "elsewhere")
    (repo.root / "lib").symlink_to(link_target)
    (repo.root / "alias.txt").symlink_to(link_target / "notes.txt")
    (repo.root / "loop").symlink_to("loop")
    for path in ("lib/notes.txt", "alias.txt", "loop"):
        assert "symbolic link" in assert_failed(server.call("repo_read_file", path=path))
    assert "symbolic link" in assert_failed(
        server.call("repo_apply_patch", patch=build_creation_patch("lib/new.txt", "x"))
    )
    assert server.data("repo_list_files")["files"] == [".gitignore", "README.md", "src/app.py"]
    assert server.data("repo_search_code", query="old")["matches"] == []


@posix_only
def test_a_pipe_is_not_opened(server, repo):
    os.mkfifo(repo.root / "pipe")
    assert "not a file" in assert_failed(server.call("repo_read_file", path="pipe"))


def test_reading_gives_exact_lines(server, repo):
    assert server.data("repo_read_file", path="src/app.py")["content"] == APP_SOURCE
    data = server.data("repo_read_file", path="./src/app.py", start_line=5, end_line=99)
    assert data["content"] == "def double(a):\n    return a * 2\n"
    assert (data["start_line"], data["end_line"], data["total_lines"]) == (5, 6, 6)
    texts = {"empty": "", "open-end": "a\n\tb  ", "blank": "\n\n", "naïve 文.txt": "é → 文 👩‍💻\n"}
    repo.write_files(texts)
    assert {name: server.data("repo_read_file", path=name)["content"] for name in texts} == texts


def test_normalized_characters_are_reported(server, repo):
    repo.write_files({"windows": "\ufeffa\r\nb\r\n", "hidden": "a\u200bb\u2028c\n\x0c\n"})
    data = server.data("repo_read_file", path="windows")
    assert data["content"] == "a\nb\n"
    assert "CRLF" in data["limitation"]
    data = server.data("repo_read_file", path="hidden")
    assert (data["content"], data["total_lines"]) == ("a\\u200bb\\u2028c\n\\x0c\n", 2)
    assert "escapes" in data["limitation"]


def test_unreadable_files_name_the_cause(start_server, repo):
    server = start_server(MAX_FILE_BYTES="100")
    repo.write_files(
        {"png": b"\x89PNG\0", "wide": "a".encode("utf-16"), "latin": b"caf\xe9", "big": "x" * 101}
    )
    causes = {"png": "binary", "wide": "UTF-16", "latin": "UTF-8", "big": "MAX_FILE_BYTES", "no": "no file"}
    for path, cause in {**causes, "src": "not a file", "README.md/x": "cannot be read"}.items():
        assert cause in assert_failed(server.call("repo_read_file", path=path))
    assert "only 6 lines" in assert_failed(server.call("repo_read_file", path="src/app.py", start_line=7))
    assert "before" in assert_failed(
        server.call("repo_read_file", path="src/app.py", start_line=3, end_line=2)
    )


@pytest.mark.parametrize("setting", [{}, {"MAX_OUTPUT_BYTES": "3000"}, {"OFFLOCAL_MAX_RESULT_BYTES": "2000"}])
def test_file_pages_concatenate_to_the_file(start_server, repo, setting):
    text = "".join(f'\tprint("línea \\ {number} 文文文")\r\n' for number in range(700))
    repo.write_files({"long.py": text})
    server, parts, start = start_server(**setting), [], 1
    while start <= 700:
        data = server.data("repo_read_file", path="long.py", start_line=start)
        parts.append(data["content"])
        start = data["end_line"] + 1
        assert start > 700 or f"start_line={start}" in data["truncated"]
    assert len(parts) > 1
    assert "".join(parts) == text.replace("\r\n", "\n")


def test_a_line_longer_than_a_page_is_cut_and_can_be_searched(server, repo):
    repo.write_files({"min.js": "a();" * 20_000 + "needle();\nnext\n"})
    data = server.data("repo_read_file", path="min.js")
    assert data["content"].endswith("[cut]")
    assert "start_line=2" in data["truncated"]
    (match,) = server.data("repo_search_code", query="needle")["matches"]
    assert match["text"].endswith("a();needle();")
    assert len(match["text"]) < 400


def test_secrets_are_masked_before_a_range_is_cut(server, repo):
    repo.write_files({"conf.py": f'key = "{TOKEN}"\n{KEY}'})
    assert server.data("repo_read_file", path="conf.py", end_line=1)["content"] == f'key = "{MASK}"\n'
    assert (
        server.data("repo_read_file", path="conf.py", start_line=6, end_line=7)["content"] == f"{MASK}\n" * 2
    )


def test_listing_filters(server, repo):
    repo.write_files(
        dict.fromkeys(["src/ui/a.ts", "src/ui/b.tsx", "srcs/c.py", "build/d.py", "[id]/e.py", "-n"], "")
    )
    (repo.root / "README.md").unlink()

    def list_files(**arguments):
        return server.data("repo_list_files", **arguments)["files"]

    assert list_files(exclude=["src*", ".gitignore"]) == ["-n", "[id]/e.py"]
    assert list_files(path="src/") == ["src/app.py", "src/ui/a.ts", "src/ui/b.tsx"]
    assert list_files(path="src", include="*.py") == list_files(path="src", exclude=["ui/"]) == ["src/app.py"]
    assert (
        list_files(include=["*.{ts,tsx}"])
        == list_files(include=["src/ui"])
        == ["src/ui/a.ts", "src/ui/b.tsx"]
    )
    assert list_files(include=["src/**", "!*.ts*"]) == list_files(include=["src/*.py"]) == ["src/app.py"]
    assert list_files(path="[id]") == ["[id]/e.py"]
    assert list_files(path="-n") == list_files(include=["-n"]) == ["-n"]
    assert list_files(include=[":(top)README.md"]) == []
    assert "no directory" in assert_failed(server.call("repo_list_files", path="nowhere"))
    assert "patterns" in assert_failed(server.call("repo_list_files", include=["{a,b}" * 30]))


def test_listing_pages_cover_every_file(start_server, repo):
    names = [f"many/{number:03}.txt" for number in range(30)]
    repo.commit(dict.fromkeys(names[::2], ""))
    repo.write_files(dict.fromkeys(names[1::2], ""))
    assert list(iterate_pages(start_server(), "repo_list_files", "files", path="many", limit=15)) == [
        names[:15],
        names[15:],
    ]
    small_pages = list(
        iterate_pages(start_server(MAX_OUTPUT_BYTES="160"), "repo_list_files", "files", path="many")
    )
    assert small_pages == [names[:10], names[10:20], names[20:]]


TEXT_FRAGMENTS = [
    "\n",
    "\r",
    "\r\n",
    "\ufeff",
    "\u2028",
    "\x1b[",
    "\x1b]8;;",
    "\x07",
    " ",
    '"',
    "password=",
    TOKEN,
    KEY,
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=12).map("".join))
def test_masking_preserves_the_line_count(text):
    redactor = Redactor()
    assert (
        len(render_lines(text, redactor)) == len(split_lines(redactor.mask(text))) == len(split_lines(text))
    )


def test_directory_listing_follows_the_index_and_the_disk(server, repo):
    def list_files():
        return server.data("repo_list_files", path="src")["files"]

    repo.write_files({"src/build/forced.py": "", "src-old/x.py": ""})
    assert list_files() == ["src/app.py"]
    repo.run_git("add", "-f", ".")
    repo.write_files({"src/new.py": ""})
    assert list_files() == ["src/app.py", "src/build/forced.py", "src/new.py"]
    repo.run_git("rm", "-q", "--cached", "src/build/forced.py")
    (repo.root / "src/app.py").unlink()
    assert list_files() == ["src/new.py"]


def test_a_fully_tracked_directory_is_listed_without_git_until_it_changes(server, repo):
    def list_files():
        return server.data("repo_list_files", path="lib")["files"]

    repo.write_files({"lib/a/b.py": "", "lib/c": "", "lib/.env": ""})
    repo.run_git("add", "-f", "lib")
    list_files()
    with mock.patch("subprocess.Popen", side_effect=AssertionError):
        assert list_files() == ["lib/a/b.py", "lib/c"]
    repo.write_files({"lib/a/new.py": ""})
    assert list_files() == ["lib/a/b.py", "lib/a/new.py", "lib/c"]
    for name in ("lib/a/new.py", "lib/c"):
        (repo.root / name).unlink()
    repo.write_files({"lib/c/d.py": ""})
    assert list_files() == ["lib/a/b.py", "lib/c/d.py"]


@posix_only
def test_any_path_is_refused_or_stays_inside_and_off_sensitive_files(repo, tmp_path):
    repo.write_files({".env": "hidden\n"})
    (tmp_path / "outside").write_text("hidden\n", encoding="utf-8")
    (repo.root / "link").symlink_to(tmp_path)
    root = repo.root.resolve()
    repository = Repository(root, root, tmp_path, Settings.read({}), {}, Redactor(), 1000, ())
    names = ["..", ".", "src", "app.py", "link", "outside", ".ENV", ".env", ".git", "HEAD", "C:", "x" * 300]
    steps = st.tuples(st.sampled_from(names) | st.text(max_size=2), st.sampled_from(["/", "\\", "//", ""]))

    @settings(derandomize=True, max_examples=300, deadline=None, database=None)
    @given(st.lists(steps.map("".join), max_size=5).map("".join))
    @example("./src//app.py")
    def assert_path_is_confined(path):
        with suppress(OfflocalError):
            checked = repository.validate_path(path)
            real_path = Path(os.path.realpath(root / checked))
            assert real_path.is_relative_to(root)
            assert not {".env", ".git"} & {part.lower() for part in real_path.relative_to(root).parts}
            assert repository.read_text(checked) == APP_SOURCE

    assert_path_is_confined()
