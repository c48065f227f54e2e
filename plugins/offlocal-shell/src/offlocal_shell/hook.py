"""Answer one event of a coding client. Each stage is slower than the one before, and sees fewer commands."""

import os
import sys
lazy import threading

from offlocal_shell.clients import CLIENT_NAMES, format_denial, parse_event
from offlocal_shell.prefilter import Prefilter, names_trigger
from offlocal_shell.triggers import guess_triggers, load_triggers
lazy from offlocal_shell.decision import decide_command
lazy from offlocal_shell.detection import starts_relevant_program
lazy from offlocal_shell.errors import describe_failure

__all__ = ["CLIENT_NAMES", "EventHandler", "run_hook"]

# A client runs the command if its hook times out, the earliest after 30 seconds.
TIMEOUT_SECONDS = 25


def run_hook(client: str, home: str | None = None) -> None:
    """Read the event from stdin, and print a denial or nothing. The exit status is always 0."""
    text = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    environ = dict(os.environ) | ({"OFFLOCAL_HOME": home} if home else {})
    if reason := EventHandler(client, text, environ).find_denial_reason():
        sys.stdout.write(format_denial(client, reason))


class EventHandler:
    def __init__(self, client: str, event_text: str, environ: dict[str, str]) -> None:
        self._client, self._event_text, self._environ = client, event_text, environ
        self._command = event_text.replace("\\n", " ").replace('"', " ")
        """Until the event is parsed, all of its text."""
        self._is_relevant = False

    def find_denial_reason(self) -> str | None:
        try:
            return self._check_event()
        except Exception as error:
            return self._handle_failure(error)

    def _check_event(self) -> str | None:
        if (event := parse_event(self._client, self._event_text)) is None:
            return None
        self._command = event.command
        triggers = load_triggers()
        prefilter = Prefilter(triggers, self._environ)
        if not prefilter.may_be_relevant(event.command, event.directory):
            return None
        self._is_relevant = prefilter.found_trigger
        timer = threading.Timer(TIMEOUT_SECONDS, self._exit_on_timeout)
        timer.start()
        try:
            if not starts_relevant_program(event, triggers, self._environ):
                return None
            return decide_command(self._client, event, triggers, self._environ)
        finally:
            timer.cancel()

    def _handle_failure(self, error: Exception) -> str | None:
        if self._is_relevant or names_trigger(self._command, guess_triggers()):
            return describe_failure(error)
        return None

    def _exit_on_timeout(self) -> None:
        if reason := self._handle_failure(TimeoutError(f"no decision within {TIMEOUT_SECONDS} seconds")):
            sys.stdout.write(format_denial(self._client, reason))
            sys.stdout.flush()
        os._exit(0)
