"""Send one-time sign-in links to a browser or a terminal, and never to a pipe or a file."""

import asyncio
import subprocess
import sys
import threading
from contextlib import suppress

from offlocal.plugin import OfflocalError
from offlocal.services import Terminal
from offlocal_console.console import Console

_OPEN_BROWSER_SCRIPT = "import sys, webbrowser; sys.exit(not webbrowser.open(input()))"


async def deliver_sign_in_link(console: Console, terminal: Terminal, *, open_browser: bool) -> None:
    terminal.reject_coding_client("Signing in to the console")
    is_opened = open_browser and await asyncio.to_thread(_open_in_browser, console.create_sign_in_link())
    if terminal.is_interactive():
        threading.Thread(
            target=_print_links_on_enter, args=[console, terminal, is_opened], daemon=True
        ).start()
    elif not is_opened:
        raise OfflocalError(
            "The sign-in link goes to a browser or a terminal only, and there is neither.",
            "Run `offlocal console` yourself, in a terminal window.",
        )


def _open_in_browser(link: str) -> bool:
    # A separate process is used, because a browser inherits its output and some browsers print the URL.
    process = subprocess.Popen(
        [sys.executable, "-I", "-c", _OPEN_BROWSER_SCRIPT],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    with suppress(subprocess.TimeoutExpired):  # Some browsers return only when they are closed.
        process.communicate(link.encode(), timeout=1.5)
    return not process.returncode


def _print_links_on_enter(console: Console, terminal: Terminal, is_opened: bool) -> None:
    def print_link() -> None:
        terminal.print_to_stderr(
            f"Sign in with this link, which works once:\n  {console.create_sign_in_link()}"
        )

    if not is_opened:
        print_link()
    terminal.print_to_stderr("Press Enter for a new sign-in link.")
    # It is unbuffered, because a daemon thread that holds stdin's lock aborts the interpreter's exit.
    with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
        while stdin.readline():
            print_link()
