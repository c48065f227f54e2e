"""A temporary git repository."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

APP_SOURCE = "def add(a, b):\n    return a - b\n\n\ndef double(a):\n    return a * 2\n"
FIX_PATCH = """\
--- a/src/app.py
+++ b/src/app.py
@@ -1,2 +1,2 @@
 def add(a, b):
-    return a - b
+    return a + b
"""
TOKEN = "ghp" + "_" + "Zq8Lm2Xv7Rt4" * 3
KEY_LINES = [(f"MIIEv{number}IBADANBgkqhkiG9w0BAQEFAASC" * 2)[:64] for number in "QRSTUVWXYZabcd"]
KEY = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", *KEY_LINES, "-----END " + "PRIVATE KEY-----", ""])

# The developer's own git settings stay out of the tests.
ENVIRON = {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    "SYSTEMROOT": os.environ.get("SYSTEMROOT", ""),
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links, modes or a POSIX shell")


class Checkout:
    def __init__(self, root):
        self.root = root
        root.mkdir()
        self.run_git("init", "-q", "-b", "main", "--template=")

    def run_git(self, *arguments, check=True):
        identity = ["-c", "user.name=Developer", "-c", "user.email=developer@example.com"]
        command = ["git", *identity, *arguments]
        result = subprocess.run(command, cwd=self.root, env=ENVIRON, capture_output=True, check=check)
        return result.stdout.decode("utf-8")

    def write_files(self, files):
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(content.encode("utf-8") if isinstance(content, str) else content)

    def commit(self, files=None):
        self.write_files(files or {})
        self.run_git("add", "-A", "-f")
        self.run_git("commit", "-q", "-m", "Change")

    def read_file(self, name):
        return (self.root / name).read_bytes().decode("utf-8")

    def take_snapshot(self):
        paths = (path for path in self.root.rglob("*") if ".git" not in path.parts)
        return {path: path.is_file() and path.read_bytes() for path in paths}


def build_creation_patch(path, *lines):
    return f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(lines)} @@\n" + "".join(
        f"+{line}\n" for line in lines
    )


def assert_failed(reply):
    """Assert that `reply` is blocked or an error, and return its messages."""
    assert reply["status"] in ("blocked", "error"), reply
    return " ".join(str(reply.get(key, "")) for key in ("error", "reason", "suggested_next_step"))


def iterate_pages(server, tool, key, **arguments):
    while True:
        data = server.data(tool, **arguments)
        yield data[key]
        if "next_cursor" not in data:
            return
        arguments["cursor"] = data["next_cursor"]
