"""Build a request's path so that no argument can leave its segment."""

from collections.abc import Sequence
from urllib.parse import quote

from offlocal.errors import OutOfScope, quoted
from offlocal.plugin import Segments


def fill_path(template: str, ids: Sequence[str | int]) -> str:
    path = template.format(*map(_encode_id, ids))
    # Checked on the result too, in case a plugin put an argument into the template itself.
    if path and (not path.startswith("/") or set(path) & set("?#\\") or {".", ".."} & set(path.split("/"))):
        raise _build_path_error(path)
    return path


def _encode_id(value: str | int) -> str:
    if isinstance(value, Segments) and not value:
        return ""
    segments = value.split("/") if isinstance(value, Segments) else [str(value)]
    # Some servers decode %2F or treat a backslash as a slash before they resolve dots.
    decoded_segments = {part for segment in segments for part in segment.replace("\\", "/").split("/")}
    if decoded_segments & {"", ".", ".."}:
        raise _build_path_error(value)
    return "/".join(quote(segment, safe="", errors="replace") for segment in segments)


def _build_path_error(value: object) -> OutOfScope:
    return OutOfScope(
        f"{quoted(value)} could lead outside the mapped resource.",
        "Give a plain id or a relative path, with no empty, '.' or '..' part.",
    )
