"""Find the app's own code in a stack trace."""

import os
import re
import sys
from types import FrameType

_PYTHON_FRAME = r'(?m)^[ |]+File "([^"\n]+)", line (\d+)'
_NODE_FRAME = r"(?m)^[ \t]+at (?:[^(\n]*\(|async )?(?:file://)?([^\n]+?):(\d+):\d+\)?(?: \{)?$"
_LIBRARY_PATH = r"(?:site|dist)-packages|node_modules|offlocal_runtime|[/\\]lib[/\\]python\d|^node:|^<"
_STANDARD_LIBRARY = os.__file__.removesuffix("os.py")


def find_error_location(stack: str) -> str | None:
    """Return `file:line` of the innermost frame that is not a library's, else of the innermost one."""
    frames = re.findall(_PYTHON_FRAME, stack)[::-1] or re.findall(_NODE_FRAME, stack)
    app_frames = [frame for frame in frames if _is_app_code(frame[0])]
    return ":".join((app_frames or frames)[0]) if frames else None


def find_caller_location() -> str | None:
    frame: FrameType | None = sys._getframe(1)
    while frame and not _is_app_code(frame.f_code.co_filename):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else None


def collapse_library_frames(stack: str) -> str:
    """Replace consecutive library frames with their count. The innermost frame is kept."""
    frame = r'(?m)^([ |]+)File "(?P<file>[^"\n]+)", line \d+.*\n(?:\1  .*\n)*|^[ \t]+at (?P<node>.+)\n?'
    frames = list(re.finditer(frame, stack))
    fragments, position, collapsed_count = [], 0, 0
    for match in frames:
        is_innermost = match is (frames[-1] if match["file"] else frames[0])
        is_library_frame = not is_innermost and not _is_app_code(
            match["file"] or match["node"].rpartition("(")[2]
        )
        if collapsed_count and (not is_library_frame or match.start() > position):
            fragments.append(f"  ... {collapsed_count} in libraries\n")
            collapsed_count = 0
        fragments.append(stack[position : match.start() if is_library_frame else match.end()])
        position, collapsed_count = match.end(), collapsed_count + is_library_frame
    return "".join(
        [*fragments, f"  ... {collapsed_count} in libraries\n" if collapsed_count else "", stack[position:]]
    ).rstrip()


def _is_app_code(path: str) -> bool:
    return not path.startswith(_STANDARD_LIBRARY) and not re.search(_LIBRARY_PATH, path)
