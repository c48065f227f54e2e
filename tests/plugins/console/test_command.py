"""`offlocal console` as a process."""

import os
import re
import signal
import subprocess
lazy import pty

import httpx
import pytest

from offlocal.errors import OfflocalError
from offlocal.services import Installation
from offlocal.utils.home import get_console_url_file
from offlocal_console.serving import create_listener
from tests.support.person import PERSON_CLI

requires_posix = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal or a shell script")
LINK_PATTERN = r"(http://127\.0\.0\.1:\d+)/sign-in#([\w-]{43})"


def build_command(home, *options):
    return [*PERSON_CLI, "console", "--port", "0", "--home", str(home), *options]


def try_sign_in(url, code):
    return httpx.post(
        f"{url}/sign-in", data={"secret": code}, headers={"origin": url}, trust_env=False
    ).is_success


def test_with_neither_terminal_nor_browser_no_link_is_given(tmp_path):
    result = subprocess.run(
        build_command(tmp_path, "--no-browser"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert result.returncode == 1 and "in a terminal window" in result.stderr
    assert "sign-in#" not in result.stdout + result.stderr


@requires_posix
def test_the_link_goes_to_the_browser_and_not_to_a_pipe_or_the_home(tmp_path):
    browser, home = tmp_path / "browser", tmp_path / "home"
    browser.write_text('#!/bin/sh\necho "$1" | tee "$0.opened"\n', encoding="utf-8")
    browser.chmod(0o700)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(
        build_command(home), env={**os.environ, "BROWSER": str(browser)}, text=True, **pipes
    ) as process:
        try:
            first_line = process.stdout.readline()
            url, code = re.match(
                LINK_PATTERN, (tmp_path / "browser.opened").read_text(encoding="utf-8")
            ).groups()
            assert try_sign_in(url, code)
            assert not any(code.encode() in file.read_bytes() for file in home.rglob("*"))
            assert get_console_url_file(home).exists()
        finally:
            process.terminate()
        assert url in first_line and code not in first_line + process.stdout.read()
    assert not get_console_url_file(home).exists()


@requires_posix
def test_a_terminal_shows_a_link_and_another_on_enter(tmp_path):
    controller_fd, terminal_fd = pty.openpty()
    terminal = {"stdin": terminal_fd, "stdout": terminal_fd, "stderr": terminal_fd}
    with (
        subprocess.Popen(build_command(tmp_path, "--no-browser"), **terminal) as process,
        os.fdopen(controller_fd, encoding="utf-8") as terminal_output,
    ):
        os.close(terminal_fd)
        links = (match.groups() for line in terminal_output if (match := re.search(LINK_PATTERN, line)))
        try:
            first = next(links)
            os.write(controller_fd, b"\n")
            second = next(links)
            assert first != second and try_sign_in(*first) and try_sign_in(*second)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0


@pytest.mark.parametrize(
    ("host", "url", "expected_message"),
    [
        ("0.0.0.0", "", "Only a team"),
        ("0.0.0.0", "https://console.example.com", "Only a team"),
        ("127.0.0.1", "https://example.com/console", "no path"),
        ("127.0.0.1", "example.com", "no path"),
    ],
)
def test_an_unsafe_or_unusable_address_is_refused(tmp_path, host, url, expected_message):
    with pytest.raises(OfflocalError, match=expected_message):
        create_listener(
            Installation.load({"OFFLOCAL_HOME": str(tmp_path), "OFFLOCAL_CONSOLE_URL": url}), host, 0
        )
