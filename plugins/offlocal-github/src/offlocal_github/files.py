"""Directories and files."""

import base64
import json

from offlocal.plugin import (
    Cursor,
    Globs,
    Limit,
    OfflocalError,
    ProviderError,
    Segments,
    offset_of,
    pick,
    present,
    quoted,
)

from .api import (
    GitHubCall,
    Json,
    build_repository_path,
    get_configured_branch,
    get_json,
    provider,
    resolve_branch,
)
from .arguments import Number, Ref, RepoPath
from .truncation import get_byte_budget, truncate_to_bytes

MAX_FILE_BYTES = 4 * 2**20
_MAX_DIRECTORY_ENTRIES = 1000
_EMPTY_BLOB_SHA = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
_OBJECT_HEADERS = {"Accept": "application/vnd.github.object+json"}
_RAW_HEADERS = {"Accept": "application/vnd.github.raw+json"}


@provider.action(capability="read", untrusted=True, keywords="documentation how to set up the project")
async def get_github_repo_readme(call: GitHubCall) -> Json:
    """The GitHub repository's README."""
    ref = get_configured_branch(call)
    result = await _read_file(call, await get_json(call, "/readme", ref=ref), ref, start_line=1, cursor=None)
    if "next_cursor" in result:
        result["more"] = "The action get_github_file reads the next page, given this path and cursor."
    return result


@provider.action(
    capability="read",
    untrusted=True,
    keywords="browse folder directory source code",
    narrow="The action find_github_files pages through a directory of any size.",
)
async def list_github_repo_files(call: GitHubCall, path: RepoPath = "") -> Json:
    """List a directory of the GitHub repository."""
    ref = get_configured_branch(call)
    contents = await (
        get_json(call, "/contents/{}", Segments(path), ref=ref)
        if path
        else get_json(call, "/contents", ref=ref)
    )
    entries = contents if isinstance(contents, list) else [contents]
    limit_note = f"GitHub lists {_MAX_DIRECTORY_ENTRIES} entries at most; find_github_files has the rest."
    return present(
        {"ref": ref, "limitation": limit_note if len(entries) >= _MAX_DIRECTORY_ENTRIES else None}
    ) | {"files": [_summarize_entry(entry, path) for entry in entries]}


@provider.action(
    capability="read", listed=False, untrusted=True, keywords="search locate where is file by name tree glob"
)
async def find_github_files(
    call: GitHubCall,
    pattern: RepoPath = "",
    ref: Ref | None = None,
    limit: Limit = 100,
    cursor: Cursor | None = None,
) -> Json:
    """Files anywhere in the repository whose path holds a word or matches a glob such as src/*.ts."""
    start, ref = offset_of(cursor), ref or await resolve_branch(call)
    tree = await get_json(call, "/git/trees/{}", ref, recursive="1")
    lowercase_pattern = pattern.lower()
    paths = [entry["path"] for entry in tree["tree"] if entry.get("type", "blob") == "blob"]
    globs = Globs([pattern], known_paths=paths, ignore_case=True)
    matches = [path for path in paths if lowercase_pattern in path.lower() or globs.matches(path)]
    truncation_note = "The repository is too large for GitHub to list whole; some files were not searched."
    return {"ref": ref, "total": len(matches), "paths": matches[start : start + limit]} | present(
        {
            "next_cursor": str(start + limit) if start + limit < len(matches) else None,
            "limitation": truncation_note if tree.get("truncated") else None,
        }
    )


@provider.action(
    capability="read", listed=False, untrusted=True, keywords="read show open view file contents source code"
)
async def get_github_file(
    call: GitHubCall,
    path: RepoPath,
    ref: Ref | None = None,
    start_line: Number = 1,
    cursor: Cursor | None = None,
) -> Json:
    """The text of one file, at a branch, tag or commit."""
    ref, file = ref or get_configured_branch(call), None
    if path:
        path_template = build_repository_path(call, "/contents/{}")
        file = await call.http.get(
            path_template, Segments(path), params={"ref": ref}, headers=_OBJECT_HEADERS
        )
    if not isinstance(file, dict) or file.get("type") == "dir":
        raise OfflocalError(f"{quoted(path or '/')} is a directory.", "List it with list_github_repo_files.")
    return await _read_file(call, {"path": path, **file}, ref, start_line, cursor)


def _summarize_entry(entry: Json, directory: str) -> Json:
    path = entry.get("path") or f"{directory}/{entry['name']}".lstrip("/")
    # A listing calls a submodule a file, but has neither a blob nor anything to download for it.
    has_content = (
        entry.get("size") or entry.get("download_url") or entry.get("sha") in (_EMPTY_BLOB_SHA, None)
    )
    is_submodule = entry.get("type") == "file" and entry.get("size") == 0 and not has_content
    kind = "submodule" if is_submodule else entry.get("type")
    return present({"path": path, "type": kind, "size": entry.get("size") or None})


async def _read_file(
    call: GitHubCall, file: Json, ref: str | None, start_line: int, cursor: str | None
) -> Json:
    metadata = pick(file, "path", "size", "target", ref=ref)
    if file.get("type", "file") != "file":
        return metadata | {"limitation": f"This is a {file['type']}; what it points at is not read."}
    if file.get("size", 0) > MAX_FILE_BYTES:
        return metadata | {"limitation": f"Files over {MAX_FILE_BYTES // 2**20} MiB are not read."}
    content = await _read_content(call, file, ref)
    text = content.decode(json.detect_encoding(content), errors="replace")
    replacement_count = text.count("\N{REPLACEMENT CHARACTER}")
    if "\0" in text or replacement_count * 5 > len(text):
        return metadata | {"limitation": "This file is binary, or text that is neither UTF-8 nor UTF-16."}
    if replacement_count:
        metadata["limitation"] = f"{replacement_count} characters are not valid Unicode and were replaced."
    return metadata | _paginate_text(call, call.redactor.text(text.replace("\r\n", "\n")), start_line, cursor)


async def _read_content(call: GitHubCall, file: Json, ref: str | None) -> bytes:
    if file.get("content") or file.get("size") == 0:
        try:
            return base64.b64decode("".join(file.get("content", "").split()), validate=True)
        except ValueError:
            raise ProviderError("GitHub sent a file that is not valid base64.", "Try again.") from None
    # Over 1 MB the object comes without its content.
    contents, path = build_repository_path(call, "/contents/{}"), Segments(file["path"])
    return (await call.http.request("GET", contents, path, params={"ref": ref}, headers=_RAW_HEADERS)).content


def _paginate_text(call: GitHubCall, redacted_text: str, start_line: int, cursor: str | None) -> Json:
    lines = redacted_text.removesuffix("\n").split("\n")
    if start_line > len(lines):
        raise OfflocalError(f"The file has only {len(lines)} lines.", "Give a smaller start_line.")
    start = offset_of(cursor) if cursor else sum(len(line) + 1 for line in lines[: start_line - 1])
    content = truncate_to_bytes(redacted_text[start:], get_byte_budget(call))
    end = start + len(content)
    return present(
        {
            "total_lines": len(lines),
            "start_line": redacted_text.count("\n", 0, start) + 1,
            "content": content,
            "next_cursor": str(end) if end < len(redacted_text) else None,
        }
    )
