"""Find the target of a database connection."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote

from offlocal.plugin import UNKNOWN_TEXT, CommandTarget, is_unknown
lazy from offlocal_shell.invocation import ProcessInvocation

DATABASE_PROVIDER = "database"
"""The provider in the audit log of a database that no plugin recognises."""

# A name without a dot is a container or a service of a Compose file.
_LOCAL_HOST = re.compile(
    r"[^.:]*|/.*|127(?:\.\d+){3}|0\.0\.0\.0|\[?::1\]?|.*\.(?:localhost|docker\.internal)"
)
_URL = re.compile(r"[\w+]+://(?:([^:@/]*)(?::.*)?@)?(\[[^\]]*\]|[^:/?]*)[^?]*\??(.*)", re.DOTALL)


def is_connection_string(text: str) -> bool:
    return "://" in text or "=" in text or text.startswith(UNKNOWN_TEXT)


def parse_connection_string(text: str) -> dict[str, str]:
    """The `host` and `user` of a URL or of libpq's `key=value` form, as far as it has them."""
    if match := _URL.fullmatch(text.strip()):
        fields = {"user": unquote(match[1] or ""), "host": unquote(match[2])} | dict(parse_qsl(match[3]))
    elif text.startswith(UNKNOWN_TEXT):
        fields = {"host": UNKNOWN_TEXT}
    else:
        fields = {name: value.strip("'") for name, value in re.findall(r"(\w+)\s*=\s*('[^']*'|\S+)", text)}
    return {name: value for name, value in fields.items() if value}


def identify_database(invocation: ProcessInvocation, fields: Mapping[str, str]) -> CommandTarget | None:
    """None stands for a database on this machine."""
    host, user = fields.get("host", fields.get("hostaddr", "")).lower(), fields.get("user", "")
    injected_target = invocation.process.state.injected_target
    if injected_target and host in ("", UNKNOWN_TEXT):
        return injected_target
    if not is_unknown(host) and _LOCAL_HOST.fullmatch(host):
        return None
    for spec in invocation.analyzer.specs:
        if spec.identify_database and (target := spec.identify_database(host, user)):
            return target
    if is_unknown(host):
        return CommandTarget(DATABASE_PROVIDER, "an undetermined database", lambda *_: True, is_certain=False)
    return CommandTarget(DATABASE_PROVIDER, host)
