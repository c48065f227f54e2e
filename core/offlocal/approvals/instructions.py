"""Tell a person where to decide a request."""

from contextlib import suppress

from offlocal.settings import Settings
from offlocal.utils.home import get_console_url_file
from offlocal.utils.times import now

_CONSOLE_HEARTBEAT_TIMEOUT_SECONDS = 15


def describe_how_to_approve(settings: Settings, approval_id: str) -> str:
    location = "with their own token in OFFLOCAL_TOKEN" if settings.database_url else "in their own terminal"
    instruction = f"run `{settings.format_command('approve', approval_id)}` {location}"
    console_url = find_console_url(settings)
    return f"open {console_url}/approvals/{approval_id} or {instruction}" if console_url else instruction


def find_console_url(settings: Settings) -> str | None:
    if url := settings.environ.get("OFFLOCAL_CONSOLE_URL"):
        return url.rstrip("/")
    with suppress(OSError, ValueError):
        url_file = get_console_url_file(settings.home)
        if now().timestamp() - url_file.stat().st_mtime < _CONSOLE_HEARTBEAT_TIMEOUT_SECONDS:
            return url_file.read_text(encoding="utf-8").strip().rstrip("/")
    return None
