"""Locate hunks in a file and compute its new text."""

from dataclasses import dataclass, field
from functools import cached_property

from offlocal.plugin import OfflocalError, quoted
from offlocal_repo.patch_parser import Hunk
from offlocal_repo.text import BOM, split_lines

MAX_CANDIDATE_COUNT = 20
_READ_AGAIN = "Read the file again and copy its lines exactly."


@dataclass
class Edit:
    """Changes to one file, by the index of its old lines."""

    path: str
    text: str
    rendered_lines: list[str]
    """The lines as replies show them. A hunk may quote these instead of the real lines."""
    removed: set[int] = field(default_factory=set)
    added: dict[int, list[str]] = field(default_factory=dict)
    """Lines to put before the old line of that index."""
    final_newline: bool | None = None
    line_offset: int = 0
    """The distance between the previous hunk's real position and the one in its header."""

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def apply_hunk(self, hunk: Hunk) -> None:
        hunk, index = self._match_hunk(hunk)
        added: dict[int, list[str]] = {}
        removed = set()
        for marker, text in hunk.lines:
            if marker == "+":
                added.setdefault(index, []).append(text)
                continue
            if marker == "-":
                removed.add(index)
            index += 1
        if not (self.removed.isdisjoint(removed) and self.added.keys().isdisjoint(added)):
            raise OfflocalError(f"Two hunks change the same lines of {quoted(self.path)}.", "Join them.")
        self.removed |= removed
        self.added |= added
        if index == len(self.lines) and hunk.final_newline is not None:
            self.final_newline = hunk.final_newline

    def build_text(self, crlf: bool) -> tuple[str, list[int]]:
        """Return the new text and the indexes of its added lines. Untouched lines keep their bytes."""
        if self.text:
            crlf = self.text.count("\r\n") * 2 > self.text.count("\n")
        default_line_ending = "\r\n" if crlf else "\n"
        line_endings = ["\r\n" if line.endswith("\r") else "\n" for line in self.text.split("\n")[:-1]] + [
            default_line_ending
        ]
        lines: list[tuple[str, str]] = []
        added_indexes: list[int] = []
        for index in range(len(self.lines) + 1):
            for line in self.added.get(index, ()):
                added_indexes.append(len(lines))
                lines.append((line, default_line_ending))
            if index < len(self.lines) and index not in self.removed:
                lines.append((self.lines[index], line_endings[index]))
        had_newline = not self.lines or self.text.endswith("\n")
        if lines and not (had_newline if self.final_newline is None else self.final_newline):
            lines[-1] = lines[-1] if not lines[-1][0] else (lines[-1][0], "")
        text = "".join(line + line_ending for line, line_ending in lines)
        return (BOM + text.removeprefix(BOM) if self.text.startswith(BOM) else text), added_indexes

    @cached_property
    def _line_variants(self) -> list[tuple[list[str], str]]:
        variants = (self.lines, self.rendered_lines, [line.rstrip() for line in self.rendered_lines])
        return [(variant, "\n".join(["", *variant, ""])) for variant in variants]

    def _match_hunk(self, hunk: Hunk) -> tuple[Hunk, int]:
        for interpretation in hunk.list_interpretations():
            if (index := self._find_start_index(interpretation)) is not None:
                return interpretation, index
        raise OfflocalError(
            f"A hunk does not match {quoted(self.path)}: {self._describe_mismatch(hunk.old_lines)}.",
            _READ_AGAIN,
        )

    def _find_start_index(self, hunk: Hunk) -> int | None:
        old_lines = hunk.old_lines
        if not old_lines:
            return self._locate_insertion(hunk)
        old_lines[0] = old_lines[0].removeprefix(BOM)
        pairs = list(
            zip(
                self._line_variants,
                (old_lines, old_lines, [line.rstrip() for line in old_lines]),
                strict=True,
            )
        )
        header_index = None if hunk.line is None else max(0, hunk.line - 1)
        for index in () if header_index is None else (header_index + self.line_offset, header_index):
            if index >= 0 and any(
                variant[index : index + len(old_lines)] == expected_lines
                for (variant, _), expected_lines in pairs
            ):
                return index
        for (_, joined_text), expected_lines in pairs:
            if candidates := _find_occurrences(joined_text, expected_lines):
                index = self._choose_candidate(
                    candidates, None if header_index is None else header_index + self.line_offset
                )
                self.line_offset = 0 if header_index is None else index - header_index
                return index
        return None

    def _locate_insertion(self, hunk: Hunk) -> int:
        if not self.lines:
            return 0
        if (
            hunk.line is None
            or hunk.old_count != 0
            or not 0 <= hunk.line + self.line_offset <= len(self.lines)
        ):
            raise OfflocalError(
                f"A hunk does not show where in {quoted(self.path)} it belongs.", "Add lines of context."
            )
        return hunk.line + self.line_offset

    def _choose_candidate(self, candidates: list[int], header_index: int | None) -> int:
        if len(candidates) == 1:
            return candidates[0]
        if header_index is not None and len(candidates) < MAX_CANDIDATE_COUNT:
            nearest, second_nearest, *_ = sorted(candidates, key=lambda index: abs(index - header_index))
            if abs(nearest - header_index) * 4 <= abs(second_nearest - header_index):
                return nearest
        line_numbers = ", ".join(str(index + 1) for index in candidates)
        raise OfflocalError(
            f"A hunk matches {quoted(self.path)} at several positions (lines {line_numbers}).",
            "Give its right line number, or more context.",
        )

    def _describe_mismatch(self, old_lines: list[str]) -> str:
        if "\r" in self.text and "\n" not in self.text:
            return "its lines end in CR alone, which git does not treat as a line ending"
        file_lines = {line for variant, _ in self._line_variants for line in variant}
        if missing := [
            line for line in old_lines if line not in file_lines and line.rstrip() not in file_lines
        ]:
            return f"the file has no line {quoted(missing[0])}"
        return f"the lines from {quoted(old_lines[0])} on do not follow one another in that order"


def _find_occurrences(joined_text: str, expected_lines: list[str]) -> list[int]:
    search_text = "\n".join(["", *expected_lines, ""])
    candidates: list[int] = []
    offset = -1
    while (
        len(candidates) < MAX_CANDIDATE_COUNT and (offset := joined_text.find(search_text, offset + 1)) >= 0
    ):
        candidates.append(joined_text.count("\n", 0, offset))
    return candidates
