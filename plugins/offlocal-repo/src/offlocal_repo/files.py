"""List and read files."""

import os
import stat
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from offlocal.plugin import Globs, OfflocalError, quoted
from offlocal.redaction import reveal_controls
from offlocal_repo.listing import parse_globs, stream_paths
from offlocal_repo.repository import Repository
from offlocal_repo.text import BOM, render_lines, take_lines, take_page


def list_files(
    repository: Repository,
    requested_path: str,
    limit: int,
    include: list[str] | None,
    exclude: list[str] | None,
    cursor: str,
) -> dict[str, Any]:
    directory = repository.validate_path(requested_path)
    if not os.path.lexists(repository.root / directory):
        raise OfflocalError(
            f"There is no directory {quoted(directory)}.", "Leave out path to list from the root."
        )
    previous_name = os.fsencode(cursor)
    globs = parse_globs(repository, include, exclude)
    with stream_paths(repository, directory, globs.git_pathspecs) as names:
        remaining_files = filter_visible_files(
            repository, (name for name in names if name > previous_name), globs
        )
        files, has_more = take_page(remaining_files, repository.max_page_bytes, limit)
    return {"files": files, "next_cursor": files[-1]} if has_more else {"files": files}


def filter_visible_files(repository: Repository, names: Iterable[bytes], globs: Globs) -> Iterator[str]:
    """Yield the `names` that match `globs` and are regular files, except hidden ones and links."""
    has_symlink = cache(repository.has_symlink)
    for path in map(os.fsdecode, names):
        if not globs.matches(path) or repository.is_hidden(path) or has_symlink(path.rpartition("/")[0]):
            continue
        try:
            if stat.S_ISREG(os.lstat(f"{repository.root}/{path}").st_mode):
                yield path
        except OSError:  # Deleted, but still in the index.
            continue


def read_file(
    repository: Repository, requested_path: str, start_line: int, end_line: int | None
) -> dict[str, Any]:
    if end_line is not None and end_line < start_line:
        raise OfflocalError(f"end_line {end_line} comes before start_line {start_line}.")
    path = repository.validate_path(requested_path)
    text = repository.read_text(path)
    lines = render_lines(text, repository.redactor)
    if start_line > max(len(lines), 1):
        raise OfflocalError(f"{quoted(path)} has only {len(lines)} lines.", "Give a smaller start_line.")
    selected_lines = lines[start_line - 1 : end_line]
    content, line_count, is_line_truncated = take_lines(
        selected_lines, repository.max_page_bytes - len(path.encode("utf-8"))
    )
    last_line = start_line + line_count - 1
    if last_line == len(lines) and not text.endswith("\n"):
        content = content.removesuffix("\n")
    result = {
        "path": path,
        "start_line": start_line,
        "end_line": last_line,
        "total_lines": len(lines),
        "content": content,
    }
    if line_count < len(selected_lines):
        result["truncated"] = f"Continue with start_line={last_line + 1}."
    if limitations := _list_limitations(text, content, is_line_truncated):
        result["limitation"] = " ".join(limitations)
    return result


def _list_limitations(text: str, content: str, is_line_truncated: bool) -> list[str]:
    limitations = (
        ["This line is longer than a reply; repo_search_code shows any part of it."]
        if is_line_truncated
        else []
    )
    if "\r\n" in text:
        limitations.append("CRLF line ends are shown as LF; a patch keeps them.")
    normalized_text = text.removeprefix(BOM).replace("\r\n", "\n")
    if "\\" in content and reveal_controls(normalized_text) != normalized_text:
        limitations.append("Control and invisible characters are shown as escapes.")
    return limitations
