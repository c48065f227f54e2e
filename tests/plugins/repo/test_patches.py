import pytest

from offlocal.redaction import MASK, Redactor
from offlocal_repo.credentials import find_credential_lines
from tests.plugins.repo.support import (
    APP_SOURCE,
    FIX_PATCH,
    KEY,
    TOKEN,
    Checkout,
    assert_failed,
    build_creation_patch,
    posix_only,
)

RETITLE_PATCH = "--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-# Shop\n+# Store\n"
GIT_HEADER = "diff --git a/README.md b/README.md\n"


def build_edit_patch(path, body):
    return f"--- a/{path}\n+++ b/{path}\n@@\n{body}"


def test_a_patch_changes_creates_and_deletes_but_never_commits(server, repo):
    head = repo.run_git("rev-parse", "HEAD")
    deletion_patch = "--- a/README.md\n+++ /dev/null\n@@ -1 +0,0 @@\n-# Shop\n"
    empty_file_patch = "diff --git a/pkg/__init__.py b/pkg/__init__.py\nnew file mode 100644\n"
    unmarked_patch = "--- a/[x].txt\n+++ b/[x].txt\n@@ -0,0 +1 @@\n+a\n\n+b"
    data = server.data(
        "repo_apply_patch",
        patch=FIX_PATCH
        + deletion_patch
        + empty_file_patch
        + build_creation_patch("run.bat", "a\r")
        + unmarked_patch,
    )
    assert [file["change"] for file in data["files"]] == ["modified", "deleted", *["created"] * 3]
    assert repo.read_file("src/app.py") == APP_SOURCE.replace("a - b", "a + b")
    assert [repo.read_file(name) for name in ("pkg/__init__.py", "run.bat", "[x].txt")] == [
        "",
        "a\r\n",
        "a\n\nb\n",
    ]
    assert not (repo.root / "README.md").exists()
    assert (repo.run_git("rev-parse", "HEAD"), repo.run_git("diff", "--cached")) == (head, "")


REJECTED_PATCHES = [
    ("binary", GIT_HEADER + "GIT binary patch\nliteral 0\n"),
    ("binary", "Binary files a/x and b/x differ\n"),
    ("binary", build_creation_patch("x", "\0")),
    ("rename", "diff --git a/README.md b/x\nrename from README.md\nrename to x\n"),
    ("rename", RETITLE_PATCH.replace("b/README.md", "b/x")),
    ("copy", "diff --git a/README.md b/x\nsimilarity index 100%\ncopy from README.md\ncopy to x\n"),
    ("mode", GIT_HEADER + "old mode 100644\nnew mode 100755\n" + RETITLE_PATCH),
    ("mode", "diff --git a/x b/x\nnew file mode 100755\n" + build_creation_patch("x", "a")),
    ("link", "diff --git a/x b/x\nnew file mode 120000\n" + build_creation_patch("x", "README.md")),
    (
        "submodule",
        "diff --git a/x b/x\nindex 1..2 160000\n" + build_edit_patch("x", "-Subproject commit 1\n"),
    ),
    ("credential", build_creation_patch("x", "a", f"key = '{TOKEN}'")),
    ("credential", build_creation_patch("x", *KEY.splitlines())),
    ("mask", RETITLE_PATCH.replace("Store", MASK)),
    ("truncation marker", RETITLE_PATCH.replace("Store", "Sh… [2611 more characters]")),
    ("truncation marker", RETITLE_PATCH.replace("Store", "Sh…[cut]")),
    ("ignores", build_creation_patch("build/x", "a")),
    ("exists already", build_creation_patch("README.md", "a")),
    ("no file", build_edit_patch("x", "-a\n+b\n")),
    ("does not match", RETITLE_PATCH.replace("Shop", "Shed")),
    ("all its lines", GIT_HEADER + "deleted file mode 100644\n"),
    ("two ways", build_creation_patch("x", "a") + build_creation_patch("X", "a")),
    ("cannot be written", build_creation_patch("deep/x", "a") + build_creation_patch("deep/x/y", "a")),
    ("MAX_PATCH_BYTES", build_creation_patch("x", "a" * 200_000)),
]


def test_one_rejected_part_rejects_the_whole_patch(server, repo):
    before = repo.take_snapshot()
    for expected_message, part in REJECTED_PATCHES:
        assert expected_message in assert_failed(server.call("repo_apply_patch", patch=FIX_PATCH + part)), (
            part
        )
        assert repo.take_snapshot() == before
    assert "changes nothing" in assert_failed(
        server.call("repo_apply_patch", patch=RETITLE_PATCH.replace("Store", "Shop"))
    )


def test_another_repository_inside_is_not_patched(server, repo):
    Checkout(repo.root / "vendor")
    assert "another repository" in assert_failed(
        server.call("repo_apply_patch", patch=build_creation_patch("vendor/x", "a"))
    )


def test_a_patch_made_from_a_reply_applies_and_keeps_what_was_hidden(server, repo):
    text = f'\ufeffkey = "{TOKEN}"\r\n\x0c\r\nname = "a\u200bb"\r\nport = 1\r\n'
    repo.commit({"conf.py": text})
    *context, last = server.data("repo_read_file", path="conf.py")["content"].splitlines()
    body = "".join(f" {line}\n" for line in context) + f"-{last}\n+port = 2\n"
    server.data("repo_apply_patch", patch=build_edit_patch("conf.py", body))
    assert repo.read_file("conf.py") == text.replace("port = 1", "port = 2")


def test_a_masked_line_can_be_replaced_but_not_written_back(server, repo):
    repo.commit({"conf.py": f'key = "{TOKEN}"\n'})
    line = f'key = "{MASK}"'
    for patch in (
        build_edit_patch("conf.py", f"-{line}\n+{line}  # old\n"),
        build_edit_patch("conf.py", f" {line}\n+{line}\n"),
    ):
        assert "mask" in assert_failed(server.call("repo_apply_patch", patch=patch))
    server.data("repo_apply_patch", patch=build_edit_patch("conf.py", f'-{line}\n+key = os.environ["KEY"]\n'))
    assert repo.read_file("conf.py") == 'key = os.environ["KEY"]\n'


@pytest.mark.parametrize("marker", [MASK, "… [12 more characters]"])
def test_code_about_a_marker_can_be_written(server, repo, marker):
    server.data("repo_apply_patch", patch=build_creation_patch("check.py", f'assert a == "{marker}"'))
    server.data(
        "repo_apply_patch",
        patch=build_edit_patch("check.py", f'-assert a == "{marker}"\n+assert b == "{marker}"\n'),
    )
    assert repo.read_file("check.py") == f'assert b == "{marker}"\n'


def test_a_patch_cannot_remove_the_context_that_identifies_a_secret(server, repo):
    repo.commit({"conf.py": KEY})
    first, *_, last = KEY.splitlines()
    patch = build_edit_patch("conf.py", f"-{first}\n@@\n-{last}\n")
    assert "uncover" in assert_failed(server.call("repo_apply_patch", patch=patch))


@pytest.mark.parametrize("name", ["README.md", "notes.txt"])
def test_a_dirty_tree_is_refused_unless_allowed(start_server, repo, name):
    repo.write_files({name: "mine\n"})
    assert name in assert_failed(start_server().call("repo_apply_patch", patch=FIX_PATCH))
    assert start_server(ALLOW_DIRTY_WORKTREE="true").data("repo_apply_patch", patch=FIX_PATCH)["applied"]


def test_our_own_patches_leave_the_tree_clean_until_a_person_edits_them(server, repo):
    server.data("repo_apply_patch", patch=FIX_PATCH + build_creation_patch("a", "1"))
    repo.run_git("add", "a")
    server.data("repo_apply_patch", patch="--- a/README.md\n+++ /dev/null\n@@\n-# Shop\n")
    server.data("repo_apply_patch", patch=build_edit_patch("a", "-1\n+2\n"))
    repo.write_files({"src/app.py": "mine\n"})
    assert "a patch: src/app.py." in assert_failed(
        server.call("repo_apply_patch", patch=build_edit_patch("a", "-2\n+3\n"))
    )


def test_an_approval_covers_only_the_content_that_was_shown(start_server, repo):
    server = start_server(ALLOW_DIRTY_WORKTREE="true")
    server.rule("approval_required", tool="repo_apply_patch")
    server.approve(server.call("repo_apply_patch", patch=FIX_PATCH)["approval_id"])
    repo.write_files({"src/app.py": APP_SOURCE + "# more\n"})
    assert server.call("repo_apply_patch", patch=FIX_PATCH)["status"] == "approval_required"


@posix_only
def test_the_mode_stays_and_hard_links_are_not_written_through(server, repo, tmp_path):
    path = repo.root / "src/app.py"
    path.chmod(0o750)
    repo.commit()
    (tmp_path / "twin").hardlink_to(path)
    server.data("repo_apply_patch", patch=FIX_PATCH)
    assert path.stat().st_mode & 0o777 == 0o750
    assert (tmp_path / "twin").read_text(encoding="utf-8") == APP_SOURCE


RANDOM = "Vq8Lm2Xv7Rt4" + "pZ9cW3nK6bYd" + "H5sJ1fG0"
NON_SENSITIVE = [
    'password = "test123"',
    'login(user="buyer", password="hunter2")',
    'SECRET_KEY = "dev-only-not-for-production"',
    'headers = {"Authorization": "Bearer test-token-1"}',
    'token = "abc123def"',
    "POSTGRES_PASSWORD: postgres",
    "DATABASE_URL=postgresql://app:Local1pass@localhost:5432/app",
    "DATABASE_URL=postgresql://app:secret@db.example.com/app",
    f'session = "{RANDOM}"',
]
CREDENTIALS = [
    f"# {TOKEN}",
    f'API_KEY = "{RANDOM}"',
    f'headers = {{"Authorization": "Bearer {RANDOM}"}}',
    f"DATABASE_URL=postgresql://app:{RANDOM[:10]}@db.example.com/app",
    "aws_access_key_id = " + "AKIA" + RANDOM[:16].upper(),
]


def test_code_that_only_resembles_a_credential_can_be_written(server, repo):
    server.data("repo_apply_patch", patch=build_creation_patch("fixtures.txt", *NON_SENSITIVE))
    assert repo.read_file("fixtures.txt").splitlines() == NON_SENSITIVE


def test_a_credential_is_rejected_with_its_line_number(server):
    for line in CREDENTIALS:
        reply = server.call("repo_apply_patch", patch=build_creation_patch("x", NON_SENSITIVE[0], line))
        assert "Line 2 of 'x' would hold a credential" in assert_failed(reply), line


@pytest.mark.parametrize("line", ["{}", 'password = "{}"'])
def test_our_own_credential_is_refused_whatever_it_looks_like(line):
    server_credential = "plain-words"
    assert find_credential_lines(["a", line.format(server_credential)], Redactor([server_credential])) == {1}
