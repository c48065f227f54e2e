"""Compute the new content of each file in a patch, or reject the patch."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from offlocal.plugin import TRUNCATION_MARKER, OfflocalError, OutOfScope, quoted
from offlocal.redaction import MASK, reveal_controls
from offlocal_repo import git
from offlocal_repo.credentials import find_credential_lines
from offlocal_repo.hunks import Edit
from offlocal_repo.patch_parser import FilePatch, Hunk, parse_patch
from offlocal_repo.repository import Repository
from offlocal_repo.text import LINE_TRUNCATION_MARKER, render_lines, split_lines


@dataclass(frozen=True)
class Change:
    path: str
    before: bytes | None
    after: bytes | None
    added: int
    removed: int

    def summarize(self) -> dict[str, str | int]:
        kind = "created" if self.before is None else "deleted" if self.after is None else "modified"
        return {"path": self.path, "change": kind, "added": self.added, "removed": self.removed}


def compute_changes(repository: Repository, patch: str) -> list[Change]:
    max_bytes = repository.settings.max_patch_bytes
    if (size := len(patch.encode("utf-8"))) > max_bytes:
        raise OfflocalError(
            f"The patch has {size} bytes, and MAX_PATCH_BYTES is {max_bytes}.", "Send it in parts."
        )
    if "\0" in patch:
        raise OfflocalError("The patch contains binary data.", "Only text can be patched.")
    files = _group_by_path(repository, parse_patch(patch))
    _reject_untrackable_paths(repository, list(files))
    edits = {path: _build_edit(repository, path, file) for path, file in files.items()}
    _reject_redaction_masks(list(edits.values()))
    for edit in edits.values():
        _reject_truncation_markers(edit)
    changes = [_build_change(repository, file, edits[path]) for path, file in files.items()]
    if changes := [change for change in changes if change.before != change.after]:
        return changes
    raise OfflocalError(
        "The patch changes nothing.", "Mark lines to remove with '-' and lines to add with '+'."
    )


def _group_by_path(repository: Repository, parts: list[FilePatch]) -> dict[str, FilePatch]:
    files: dict[str, FilePatch] = {}
    paths_by_casefold: dict[str, str] = {}
    for part in parts:
        path = repository.validate_path(part.path or "")
        if paths_by_casefold.setdefault(path.casefold(), path) != path:
            raise OfflocalError(f"The patch spells {quoted(path)} in two ways.", "Use one.")
        if (first := files.setdefault(path, part)) is not part:
            if first.creates or first.deletes or part.creates or part.deletes:
                raise OfflocalError(f"The patch has two parts for {quoted(path)}.", "Join them.")
            first.hunks += part.hunks
    return files


def _reject_untrackable_paths(repository: Repository, paths: list[str]) -> None:
    """Reject paths whose changes git would neither show in status and diff nor be able to revert."""
    for path in paths:
        directories = (repository.root / path).parents[: path.count("/")]
        if any(os.path.lexists(directory / ".git") for directory in directories):
            raise OutOfScope(f"{quoted(path)} is in a submodule or another repository.")
    if ignored := git.read_records(
        repository, "check-ignore", "-z", "--stdin", stdin_records=[f"./{path}" for path in paths]
    ):
        raise OutOfScope(
            f"git ignores {quoted(ignored[0][2:])}, so it cannot be patched.", "Change its source."
        )


def _build_edit(repository: Repository, path: str, file: FilePatch) -> Edit:
    exists = os.path.lexists(repository.root / path)
    if file.creates and exists:
        raise OfflocalError(f"{quoted(path)} exists already.", "Send a patch that changes it.")
    # Models often name a new file on both sides.
    file.creates |= not (exists or file.deletes or any(any(hunk.old_lines) for hunk in file.hunks))
    text = "" if file.creates else repository.read_text(path)
    edit = Edit(path, text, render_lines(text, repository.redactor))
    for hunk in [_merge_new_file_hunks(file.hunks)] if file.creates else file.hunks:
        edit.apply_hunk(hunk)
    if file.deletes and (edit.added or len(edit.removed) < len(edit.lines)):
        raise OfflocalError(
            f"The patch deletes {quoted(path)} without removing all its lines.", "List them all."
        )
    return edit


def _merge_new_file_hunks(hunks: list[Hunk]) -> Hunk:
    """Return one hunk in which an empty line counts as added even without its '+'."""
    lines = [(marker if text else "+", text) for hunk in hunks for marker, text in hunk.lines]
    return Hunk(0, 0, lines, hunks[-1].final_newline if hunks else None)


def _reject_redaction_masks(edits: list[Edit]) -> None:
    """Allow a literal MASK in added lines only where it cannot replace a redacted value."""
    has_masked_text = any("".join(edit.rendered_lines).count(MASK) > edit.text.count(MASK) for edit in edits)
    for edit in edits:
        added_count = sum(line.count(MASK) for lines in edit.added.values() for line in lines)
        if added_count > sum(edit.lines[index].count(MASK) for index in edit.removed) and (
            has_masked_text or edit.removed
        ):
            raise OfflocalError(
                f"The patch would write the mask {MASK} over real text in {quoted(edit.path)}.",
                "Keep masked lines as context, or replace the whole value with a look-up of a variable.",
            )


def _reject_truncation_markers(edit: Edit) -> None:
    """Source code may contain a marker, so it is rejected only where it can replace truncated text."""

    def count_markers(lines: Iterable[str]) -> int:
        return sum(
            len(TRUNCATION_MARKER.findall(line)) + line.count(LINE_TRUNCATION_MARKER) for line in lines
        )

    added_count = sum(map(count_markers, edit.added.values()))
    if edit.removed and added_count > count_markers(edit.lines[index] for index in edit.removed):
        raise OfflocalError(
            f"The patch would write a truncation marker over real text in {quoted(edit.path)}.",
            "Send the full text. If the marker is intended, add it in a patch that removes no line.",
        )


def _build_change(repository: Repository, file: FilePatch, edit: Edit) -> Change:
    text, added_indexes = edit.build_text(file.crlf)
    lines, rendered_lines = split_lines(text), render_lines(text, repository.redactor)
    if credential_indexes := find_credential_lines(lines, repository.redactor).intersection(added_indexes):
        raise OfflocalError(
            f"Line {min(credential_indexes) + 1} of {quoted(edit.path)} would hold a credential.",
            "Read it from an environment variable instead.",
        )
    # Some secrets are recognised only by their surrounding lines.
    original_pairs = set(zip(edit.lines, edit.rendered_lines, strict=True))
    masked = {line for line, rendered in original_pairs if rendered != reveal_controls(line)}
    if any(
        line in masked and (line, rendered) not in original_pairs
        for line, rendered in zip(lines, rendered_lines, strict=True)
    ):
        raise OfflocalError(
            f"The patch would uncover a masked value in {quoted(edit.path)}.", "Remove the masked lines too."
        )
    before = None if file.creates else edit.text.encode("utf-8")
    return Change(
        edit.path,
        before,
        None if file.deletes else text.encode("utf-8"),
        len(added_indexes),
        len(edit.removed),
    )
