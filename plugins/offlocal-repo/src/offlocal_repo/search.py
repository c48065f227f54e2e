"""Search for text. git finds the candidate files, and the matches come from their redacted content."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from offlocal.plugin import OfflocalError
from offlocal.redaction import MASK, reveal_controls
from offlocal_repo import git
from offlocal_repo.files import filter_visible_files
from offlocal_repo.listing import parse_globs
from offlocal_repo.repository import Repository
from offlocal_repo.text import split_lines, take_page

_EXCERPT_CONTEXT_LENGTH = 150


def search_code(
    repository: Repository,
    query: str,
    limit: int | None,
    include: list[str] | None,
    exclude: list[str] | None,
    offset: int,
) -> dict[str, Any]:
    if any(character in query for character in "\r\n\0"):
        raise OfflocalError("The query must be one line of text.", "Search for its most distinctive line.")
    globs = parse_globs(repository, include, exclude)
    max_results = repository.settings.max_search_results
    grep_arguments = ["grep", "-z", "-l", "-F", "--untracked", "--no-color", "--no-textconv", "-e", query]
    # With --untracked, grep skips tracked files that match an ignore rule.
    list_ignored_arguments = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]
    with (
        git.stream_records(repository, *grep_arguments, "--", *globs.git_pathspecs) as matching_names,
        git.stream_records(repository, *list_ignored_arguments, "--", *globs.git_pathspecs) as ignored_names,
    ):
        paths = filter_visible_files(repository, _deduplicate(chain(matching_names, ignored_names)), globs)
        matches = _find_matches(repository, paths, query)
        page, has_more = take_page(
            islice(matches, offset, None), repository.max_page_bytes, min(limit or max_results, max_results)
        )
    result: dict[str, Any] = {"matches": page}
    if has_more:
        result["next_cursor"] = str(offset + len(page))
    else:
        # A constant message: naming a skipped file would reveal that it contains the query.
        size = repository.settings.max_file_bytes
        result["limitation"] = (
            f"Not searched: ignored, sensitive and non-UTF-8 files, and any over {size} bytes."
        )
    return result


def _deduplicate(names: Iterable[bytes]) -> Iterator[bytes]:
    visited_names = set()
    for name in names:
        if name not in visited_names:
            visited_names.add(name)
            yield name


def _find_matches(repository: Repository, paths: Iterable[str], query: str) -> Iterator[dict[str, Any]]:
    mask, escaped_query = repository.redactor.mask, reveal_controls(query)
    for path in paths:
        try:
            text = repository.read_text(path)
        except OfflocalError:
            continue
        if query not in text:
            continue
        for line_number, (original_line, line) in enumerate(
            zip(split_lines(text), split_lines(mask(text)), strict=True), 1
        ):
            if query not in line:
                continue
            # The guard redacts the line without its context, which may mask more of it.
            line = mask(line)
            # A match inside MASK itself would reveal that the secret contains the query too.
            if line == original_line or any(query in fragment for fragment in line.split(MASK)):
                yield {
                    "path": path,
                    "line": line_number,
                    "text": _build_excerpt(reveal_controls(line), escaped_query),
                }


def _build_excerpt(line: str, query: str) -> str:
    if len(line) <= 2 * _EXCERPT_CONTEXT_LENGTH:
        return line
    offset = max(0, line.find(query))
    start, end = max(0, offset - _EXCERPT_CONTEXT_LENGTH), offset + len(query) + _EXCERPT_CONTEXT_LENGTH
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
