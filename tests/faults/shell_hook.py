"""The shell hook on the guarded test server's store. No command is ever executed."""

import json
import os
from unittest import mock

from offlocal_shell.hook import EventHandler
from tests.plugins.shell.checkout import APPROVAL_ID


def check_command(server, command):
    """Return a reply like a tool's. Its status is `ok` if the hook lets `command` run."""
    settings = server.app.settings
    event = {"cwd": str(settings.checkout), "tool_name": "Bash", "tool_input": {"command": command}}
    environ = {"HOME": str(settings.home.parent), "OFFLOCAL_HOME": str(settings.home)}
    with mock.patch.dict(os.environ, XDG_CACHE_HOME=str(settings.home.parent / "cache")):
        reason = EventHandler("claude-code", json.dumps(event), environ).find_denial_reason()
    if reason is None:
        return {"status": "ok"}
    if match := APPROVAL_ID.search(reason):
        return {"status": "approval_required", "approval_id": match[0], "reason": reason}
    return {"status": "blocked" if "it is blocked" in reason else "error", "reason": reason}
