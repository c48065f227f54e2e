import os

from offlocal.redaction import MASK
from tests.plugins.repo.support import (
    APP_SOURCE,
    FIX_PATCH,
    KEY,
    KEY_LINES,
    Checkout,
    assert_failed,
    iterate_pages,
    posix_only,
)

LONG_TEXT = "".join(f"line {number}\n" for number in range(60))


def test_status(start_server, repo):
    data = start_server().data("repo_git_status")
    assert (data["branch"], data["clean"]) == ("main", True)
    repo.write_files({"src/app.py": "", "new/é b.txt": ""})
    repo.run_git("mv", "README.md", "READ.md")
    expected = ["A  READ.md", "D  README.md", " M src/app.py", "?? new/é b.txt"]
    assert start_server().data("repo_git_status")["changes"] == expected
    assert list(iterate_pages(start_server(MAX_OUTPUT_BYTES="36"), "repo_git_status", "changes")) == [
        expected[:2],
        expected[2:],
    ]


def test_the_diff_is_the_one_that_git_gives(server, repo):
    repo.commit({"long": LONG_TEXT.replace("line", "-"), "gone": "a\n", "open": "1\n2\n3\n4", "é b": "a\n"})
    changed = LONG_TEXT.replace("line 0\n", "").replace("line 7\n", "x\n").replace("line 15\n", "y\nz\n")
    repo.write_files(
        {"long": changed.replace("line", "-") + "end", "open": "0\n2\n3\n4", "é b": "", "new": "b\n"}
    )
    (repo.root / "gone").unlink()

    def run_git_diff(*options):
        lines = repo.run_git("-c", "core.quotePath=false", "diff", "--no-renames", *options).split("\n")
        return "\n".join(line[: line.index(" @@") + 3] if line.startswith("@@") else line for line in lines)

    assert server.data("repo_git_diff")["diff"] == run_git_diff()
    assert server.data("repo_git_diff", path="open")["diff"] == run_git_diff("open")
    repo.run_git("add", "-A")
    assert server.data("repo_git_diff")["diff"] == ""
    parts = list(iterate_pages(server, "repo_git_diff", "diff", staged=True, max_bytes=200))
    assert "".join(parts) == run_git_diff("--cached")
    assert max(len(part.encode()) for part in parts) <= 200


def test_a_hunk_in_the_middle_of_a_key_is_masked(server, repo):
    repo.commit({"conf.py": KEY})
    repo.write_files({"conf.py": KEY.replace(KEY_LINES[7], KEY_LINES[7][::-1])})
    body = server.data("repo_git_diff")["diff"].split("@@\n")[1].splitlines()
    assert body == [marker + MASK for marker in "   -+   "]


def test_the_diff_names_what_it_cannot_show(start_server, repo):
    repo.commit({"binary": b"\0a", "latin": b"\xe9\n", "large": "a\n" * 300})
    repo.write_files({"binary": b"\0b", "latin": b"\xe8\n", "large": "b\n" * 300, "README.md": "# Store\r\n"})
    diff = start_server(MAX_FILE_BYTES="500").data("repo_git_diff")["diff"]
    assert diff.count("Not shown") == 3
    assert "+# Store\n" in diff


def test_a_merge_conflict(server, repo):
    repo.run_git("checkout", "-q", "-b", "other")
    repo.commit({"README.md": "# Theirs\n", ".env": "A=1\n"})
    repo.run_git("checkout", "-q", "main")
    repo.commit({"README.md": "# Ours\n", ".env": "A=2\n"})
    repo.run_git("merge", "other", check=False)
    assert server.data("repo_git_status")["changes"] == ["UU README.md"]
    assert server.data("repo_list_files", include=["*.md"])["files"] == ["README.md"]
    diff = server.data("repo_git_diff")["diff"]
    assert "+# Theirs\n" in diff
    assert ".env" not in diff + server.data("repo_git_diff", staged=True)["diff"]


def test_a_repository_without_commits(start_server, tmp_path):
    empty_checkout = Checkout(tmp_path / "fresh")
    empty_checkout.write_files({"a": "one\n"})
    empty_checkout.run_git("add", "a")
    server = start_server(REPO_ROOT=str(empty_checkout.root))
    assert server.data("repo_git_status")["changes"] == ["A  a"]
    assert server.data("repo_git_diff", staged=True)["diff"].endswith("@@ -0,0 +1 @@\n+one\n")


def test_git_configuration_does_not_change_results(start_server, repo, tmp_path):
    repo.write_files({"src/app.py": APP_SOURCE + "# more\n"})
    calls = {"repo_git_diff": {}, "repo_git_status": {}, "repo_search_code": {"query": "def"}}
    default_server = start_server()
    expected = {tool: default_server.data(tool, **arguments) for tool, arguments in calls.items()}
    settings = "color.ui=always diff.noprefix=true diff.suppressBlankEmpty=true grep.patternType=perl"
    for setting in [*settings.split(), "grep.lineNumber=true", f"core.worktree={tmp_path}"]:
        repo.run_git("config", *setting.split("=", 1))
    server = start_server(GIT_DIR=str(tmp_path), GIT_LITERAL_PATHSPECS="1")
    assert {tool: server.data(tool, **arguments) for tool, arguments in calls.items()} == expected


@posix_only
def test_nothing_that_the_repository_configures_is_run(start_server, repo, tmp_path):
    repo.commit({".gitattributes": "*.py diff=mine filter=a=b\n*.md filter=other\n"})
    marker, hook = tmp_path / "ran", tmp_path / "post-index-change"
    hook.write_text(f"#!/bin/sh\necho ran >> '{marker}'\n", encoding="utf-8")
    hook.chmod(0o755)
    keys = "core.fsmonitor diff.external diff.mine.command diff.mine.textconv core.pager filter.a=b.clean"
    for key in [*keys.split(), "filter.other.process"]:
        repo.run_git("config", key, str(hook))
    repo.run_git("config", "core.hooksPath", str(tmp_path))
    repo.run_git("config", "filter.a=b.required", "true")
    os.utime(repo.root / "README.md", (1, 1))
    index = (repo.root / ".git/index").read_bytes()

    server = start_server()
    server.data("repo_apply_patch", patch=FIX_PATCH)
    assert "+    return a + b" in server.data("repo_git_diff")["diff"]
    assert server.data("repo_git_status")["changes"] == [" M src/app.py"]
    assert server.data("repo_search_code", query="a + b")["matches"]
    assert server.data("repo_list_files")["files"]
    assert not marker.exists()
    assert (repo.root / ".git/index").read_bytes() == index

    repo.run_git("status", check=False)
    assert marker.exists()


def test_failures_of_git_are_reported(start_server, repo, tmp_path):
    assert "git was not found" in assert_failed(start_server(PATH=str(tmp_path)).call("repo_git_status"))
    repo.write_files({".git/index": "damaged" * 20})
    assert "git failed" in assert_failed(start_server().call("repo_list_files"))
