"""Build diffs from whole files, so that a secret is redacted even if a hunk shows only part of it."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import Any

from offlocal.plugin import OfflocalError
from offlocal_repo import git
from offlocal_repo.patch_parser import GIT_HEADER, NO_NEWLINE, parse_git_header_path
from offlocal_repo.repository import Repository, decode_text
from offlocal_repo.text import render_lines, take_lines, take_page

_CONTEXT_LINE_COUNT = 3
_WHOLE_FILE_CONTEXT = 100_000_000


def get_diff_page(
    repository: Repository, staged: bool, requested_path: str, max_bytes: int | None, offset: int
) -> dict[str, Any]:
    max_page_bytes = min(max_bytes or repository.max_page_bytes, repository.max_page_bytes)
    command = [
        *git.build_no_filter_options(repository),
        *("-c", f"core.bigFileThreshold={repository.settings.max_file_bytes}"),
        *("diff", "--cached" if staged else "--ours", f"--unified={_WHOLE_FILE_CONTEXT}", "--relative"),
        *(
            "--no-ext-diff",
            "--no-textconv",
            "--no-color",
            "--no-renames",
            "--src-prefix=a/",
            "--dst-prefix=b/",
        ),
        *(
            "--ignore-submodules=dirty",
            "--submodule=short",
            "--",
            git.build_literal_pathspec(repository.validate_path(requested_path)),
        ),
    ]
    with git.stream_records(repository, *command, separator=b"\n") as output:
        lines = (
            line for section in _split_file_sections(output) for line in _render_section(repository, section)
        )
        page, has_more = take_page(islice(lines, offset, None), max_page_bytes)
    text, line_count, _ = take_lines(page, max_page_bytes)
    if has_more:
        next_step = "Continue with next_cursor, or give a path."
        return {"diff": text, "truncated": next_step, "next_cursor": str(offset + line_count)}
    return {"diff": text}


def _split_file_sections(output: Iterable[bytes]) -> Iterator[list[bytes]]:
    section: list[bytes] = []
    for line in output:
        if line.startswith((b"diff --", b"* Unmerged path ")):
            yield section
            section = []
        section.append(line)
    yield section


def _render_section(repository: Repository, section: list[bytes]) -> list[str]:
    start = next((index for index, line in enumerate(section) if line.startswith(b"@@")), len(section))
    header = [line.decode("utf-8", "surrogateescape") for line in section[:start]]
    if not header or not header[0].startswith(GIT_HEADER):
        return []
    path = parse_git_header_path(header[0])
    if path is None or repository.is_hidden(path):
        return []
    if header[-1].startswith("Binary files "):
        return [*header[:-1], "Not shown: binary, or larger than MAX_FILE_BYTES."]
    if any(line.startswith(("index", "new", "deleted")) and line.endswith(" 120000") for line in header):
        return [header[0], "Not shown: a symbolic link."]
    try:
        body = decode_text(path, b"\n".join(section[start + 1 :])).split("\n")
    except OfflocalError:
        return [header[0], "Not shown: not UTF-8 text."]
    return header + list(_build_hunks(_redact_body(repository, body))) if start < len(section) else header


def _redact_body(repository: Repository, body: list[str]) -> list[str]:
    def render_side(markers: str) -> Iterator[str]:
        text = "".join(line[1:] + "\n" for line in body if line[0] in markers)
        return iter(render_lines(text, repository.redactor))

    old, new = render_side(" -"), render_side(" +")
    lines = []
    for line in body:
        if line[0] == " ":
            before, after = next(old), next(new)
            # If the two sides render differently, one of them has redacted a secret.
            lines.append(" " + (after if before == line[1:].removesuffix("\r") else before))
        else:
            lines.append(NO_NEWLINE if line[0] == "\\" else line[0] + next(old if line[0] == "-" else new))
    return lines


def _build_hunks(lines: list[str]) -> Iterator[str]:
    spans: list[list[int]] = []
    for index, line in enumerate(lines):
        if line[0] in "+-":
            if not spans or index - _CONTEXT_LINE_COUNT > spans[-1][1]:
                spans.append([max(0, index - _CONTEXT_LINE_COUNT), 0])
            end = index + _CONTEXT_LINE_COUNT + 1
            spans[-1][1] = min(len(lines), end + (lines[end : end + 1] == [NO_NEWLINE]))
    old, new = (
        list(accumulate((line[0] in markers for line in lines), initial=0)) for markers in (" -", " +")
    )
    for start, end in spans:
        yield f"@@ -{_format_range(old[start], old[end])} +{_format_range(new[start], new[end])} @@"
        yield from lines[start:end]


def _format_range(before: int, last: int) -> str:
    return str(last) if last - before == 1 else f"{before + (last > before)},{last - before}"
