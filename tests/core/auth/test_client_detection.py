"""tests/clients checks the same detection under the real clients."""

import os
import subprocess
import sys

import pytest

from offlocal.auth.client_detection import detect_from_variables, identify_client
from tests.support.stack import get_minimal_environ


@pytest.mark.parametrize(
    ("process_name", "command_line", "expected_title"),
    [
        ("2.1.361", ["claude", "--resume"], "Claude Code"),
        ("claude.exe", ["C:\\Users\\me\\.local\\bin\\claude.exe"], "Claude Code"),
        ("codex", [], "Codex"),
        ("MainThread", ["/usr/bin/node", "--max-old-space-size=4096", "/usr/bin/gemini"], "Gemini CLI"),
        ("node.exe", ["node.exe", "C:\\npm\\@google\\gemini-cli\\bundle\\gemini.js"], "Gemini CLI"),
        (".opencode", ["/usr/lib/node_modules/opencode-ai/bin/.opencode"], "opencode"),
        ("code", ["/usr/share/code/code", "/home/claude/codex"], None),
        ("Cursor", ["/Applications/Cursor.app/Contents/MacOS/Cursor"], None),
        ("Codex", ["/Applications/Codex.app/Contents/MacOS/Codex"], None),
        ("node", ["/home/claude/.vscode-server/node", "out/server-main.js", "gemini"], None),
        ("tmux: server", ["tmux", "new", "-s", "claude"], None),
        ("su", ["su", "claude"], None),
        ("", [], None),
    ],
)
def test_identifies_clients_but_not_editors(process_name, command_line, expected_title):
    assert identify_client(process_name, command_line) == expected_title


def test_variables_of_an_integrated_terminal_are_not_markers():
    environ = {
        "TERM_PROGRAM": "vscode",
        "CLAUDECODE": "1",
        "CLAUDE_CODE_SSE_PORT": "4000",
        "GEMINI_CLI_IDE_SERVER_PORT": "4001",
        "OPENCODE_CALLER": "vscode",
        "CURSOR_TRACE_ID": "1",
        "CODEX_HOME": "/home/me/.codex",
        "GEMINI_CLI": "",
    }
    assert detect_from_variables(environ) is None
    assert detect_from_variables(environ | {"CODEX_THREAD_ID": "1"}).title == "Codex"


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_console_refuses_below_a_client_that_sets_no_variable(tmp_path):
    client = tmp_path / "codex"
    client.symlink_to("/bin/sh")
    console = [sys.executable, "-m", "offlocal", "console", "--port", "0", "--home", str(tmp_path / "home")]
    # `exit` keeps each shell from replacing itself with its command.
    shell = ["-c", '"$@"; exit $?', "sh"]
    result = subprocess.run(
        [client, *shell, "/bin/sh", *shell, *console, "--no-browser"],
        env=get_minimal_environ() | {"HOME": str(tmp_path)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert result.returncode == 1
    assert "runs under Codex" in result.stderr
    assert "sign-in#" not in result.stdout + result.stderr
