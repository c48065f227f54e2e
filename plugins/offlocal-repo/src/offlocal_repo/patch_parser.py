"""Parse unified diffs as models write them: a hunk ends at the next header, whatever its line counts."""

import codecs
import re
from dataclasses import dataclass, field, replace

from offlocal.plugin import OfflocalError, quoted
from offlocal_repo.text import BOM

GIT_HEADER = "diff --git "
NO_NEWLINE = "\\ No newline at end of file"
MAX_HUNK_COUNT = 1000

_FORMAT_HINT = "Send a unified diff: '--- a/path', '+++ b/path', then hunks that start with '@@'."
_DEV_NULL = "/dev/null"
_HUNK_TERMINATORS = ("@@", "diff -", "Index: ", "Binary files ", "*** End Patch")
_UNSUPPORTED_CHANGES = {
    "a binary change": r"GIT binary patch|Binary files .* differ",
    "a rename": r"rename (from|to|old|new) ",
    "a copy": r"copy (from|to) ",
    "a symbolic link": r"(index \S+|(new|deleted) file mode) 120000",
    "a submodule": r"(index \S+|(new|deleted) file mode) 160000|Submodule \S+ [0-9a-f]+\.\.",
    "a change of mode": r"(old|new) mode \d|new file mode (?!100644)",
}


@dataclass
class Hunk:
    line: int | None
    """Where the header says that it starts in the old file."""
    old_count: int | None
    lines: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of ' ', '-' or '+' and a text."""
    final_newline: bool | None = None
    """Whether the file is to end with a newline, if the hunk says."""
    unmarked_lines: list[tuple[str, str]] = field(default_factory=list)
    """The lines, if no context line has a mark, so that a leading space is its own indentation."""

    @property
    def old_lines(self) -> list[str]:
        return [text for marker, text in self.lines if marker != "+"]

    def list_interpretations(self) -> list[Hunk]:
        """Return the literal hunk, then its alternatives. Trailing blank context may be a separator."""
        end = len(self.lines)
        while end and self.lines[end - 1][0] == " " and not self.lines[end - 1][1].strip():
            end -= 1
        interpretations = [self.lines]
        for lines in (self.lines[:end], self.unmarked_lines[:end]):
            if lines not in interpretations and any(marker != "+" for marker, _ in lines):
                interpretations.append(lines)
        return [replace(self, lines=lines) for lines in interpretations]


@dataclass
class FilePatch:
    path: str | None
    creates: bool = False
    deletes: bool = False
    crlf: bool = False
    """Its added lines end in CRLF although the patch's own lines do not."""
    hunks: list[Hunk] = field(default_factory=list)


def parse_patch(text: str) -> list[FilePatch]:
    if "\n" not in text:
        text = text.replace("\r", "\n")
    raw_lines = _strip_wrapper(text.removeprefix(BOM)).rstrip("\n").split("\n")
    lines = [line.removesuffix("\r") for line in raw_lines]
    files: list[FilePatch] = []
    index, in_git_header = 0, False
    while index < len(lines):
        line, end = lines[index], index + 1
        if line.startswith(GIT_HEADER):
            files.append(FilePatch(parse_git_header_path(line)))
            in_git_header = True
        elif _is_file_header(lines, index, in_git_header):
            _apply_file_header(files, line[4:], lines[index + 1][4:], in_git_header)
            end, in_git_header = index + 2, False
        elif line.startswith("@@"):
            if not files:
                raise OfflocalError(f"The hunk at line {index + 1} of the patch names no file.", _FORMAT_HINT)
            end, in_git_header = _find_hunk_end(lines, index), False
            files[-1].hunks.append(_parse_hunk(line, lines[index + 1 : end]))
            files[-1].crlf |= raw_lines[index] == line and any(
                raw_line.endswith("\r") for raw_line in raw_lines[index:end]
            )
        else:
            _parse_metadata_line(files, line, index + 1)
        index = end
    return _validate_files(files)


def _strip_wrapper(text: str) -> str:
    """Remove the indentation, closing code fence or mail signature of the surrounding message."""
    first = re.search(r"(?m)^([ \t]*)(?:diff --git |--- )", text)
    if not first:
        return text
    preamble, body = text[: first.start()], text[first.end(1) :]
    if (indentation := first[1]) and body.partition("\n")[2].startswith(indentation):
        body = "\n".join(line.removeprefix(indentation) for line in body.split("\n"))
    if preamble.startswith("From "):
        body = re.sub(r"\n-- ?\r?\n\d[^\n]*\s*\Z", "", body)
    if "```" in preamble and (fences := list(re.finditer(r"(?m)^`{3,}[ \r]*$", body))):
        body, after = body[: fences[-1].start()], body[fences[-1].end() :]
        if re.search(r"(?m)^(?:@@|\+\+\+ )", after):
            raise OfflocalError("A part of the patch lies outside its code fence.", _FORMAT_HINT)
    return preamble + body


def parse_git_header_path(line: str) -> str | None:
    """Return the path, or None if the two sides name different paths."""
    names = line.removeprefix(GIT_HEADER)
    middle = len(names) // 2
    old, new = _strip_prefixes(_unquote_path(names[:middle]), _unquote_path(names[middle + 1 :]))
    return old if old == new else None


def _is_file_header(lines: list[str], index: int, expected: bool = False) -> bool:
    if not lines[index].startswith("--- "):
        return False
    second, third = [*lines[index + 1 : index + 3], "", ""][:2]
    # Without the hunk that follows, these may be a removed '-- x' and an added '++ y'.
    return second.startswith("+++ ") and (
        expected or third.startswith("@@") or lines[index].startswith("--- a/")
    )


def _find_hunk_end(lines: list[str], start: int) -> int:
    for index in range(start + 1, len(lines)):
        if lines[index].startswith(_HUNK_TERMINATORS) or _is_file_header(lines, index):
            return index
    return len(lines)


def _apply_file_header(files: list[FilePatch], old: str, new: str, in_git_header: bool) -> None:
    old, new = _strip_prefixes(*(_unquote_path(name.partition("\t")[0].strip()) for name in (old, new)))
    if old != new and _DEV_NULL not in (old, new):
        raise _build_unsupported_error(f"a rename ({quoted(old)} to {quoted(new)})")
    path = old if new == _DEV_NULL else new
    if not in_git_header or files[-1].path not in (path, None):
        files.append(FilePatch(path))
    elif files[-1].path is None:
        raise _build_unsupported_error("a rename (its 'diff --git' line names two files)")
    files[-1].creates |= old == _DEV_NULL
    files[-1].deletes |= new == _DEV_NULL


def _parse_metadata_line(files: list[FilePatch], line: str, line_number: int) -> None:
    for description, pattern in _UNSUPPORTED_CHANGES.items():
        if re.match(pattern, line):
            raise _build_unsupported_error(description)
    if files:
        if line.startswith(("+", "-")):
            raise OfflocalError(
                f"Line {line_number} of the patch is a change outside any hunk.", _FORMAT_HINT
            )
        files[-1].creates |= line.startswith("new file mode")
        files[-1].deletes |= line.startswith("deleted file mode")


def _parse_hunk(header: str, body: list[str]) -> Hunk:
    numbers = re.match(r"@@ *-(\d{1,9})(?:,(\d{1,9}))?", header)
    hunk = Hunk(int(numbers[1]), int(numbers[2] or 1)) if numbers else Hunk(None, None)
    # Trailing empty lines are separators, unless the header counts them.
    surplus_count = sum(not line.startswith(("+", "\\")) for line in body) - (hunk.old_count or 0)
    while body and not body[-1] and surplus_count != 0:
        body.pop()
        surplus_count -= 1
    for line in body:
        if line.startswith("\\ "):
            ends_new_side = bool(hunk.lines) and hunk.lines[-1][0] != "-"
            hunk.final_newline = hunk.final_newline is not False and not ends_new_side
            continue
        # Context may have lost its leading space. It still has to match the file.
        hunk.unmarked_lines.append((line[0], line[1:]) if line.startswith(("-", "+")) else (" ", line))
        hunk.lines.append((" ", line[1:]) if line.startswith(" ") else hunk.unmarked_lines[-1])
    return hunk


def _validate_files(files: list[FilePatch]) -> list[FilePatch]:
    if not files:
        raise OfflocalError("The patch names no file.", _FORMAT_HINT)
    if sum(max(1, len(file.hunks)) for file in files) > MAX_HUNK_COUNT:
        raise OfflocalError(f"The patch has more than {MAX_HUNK_COUNT} hunks.", "Send it in parts.")
    for file in files:
        if not file.path or not (file.hunks or file.creates or file.deletes):
            raise OfflocalError("A part of the patch lacks a file name or a hunk.", _FORMAT_HINT)
    return files


def _strip_prefixes(old: str, new: str) -> tuple[str, str]:
    old, new = (_DEV_NULL if re.fullmatch(r"[ab]?/*dev/null", name) else name for name in (old, new))
    if (old.startswith("a/") or old == _DEV_NULL) and (new.startswith("b/") or new == _DEV_NULL):
        return old.removeprefix("a/"), new.removeprefix("b/")
    if old == f"a/{new}" or new == f"b/{old}":
        return (min(old, new, key=len),) * 2
    return old, new


def _unquote_path(name: str) -> str:
    """git writes an unusual name as a C string."""
    if not re.fullmatch(r'"([^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7][0-7])*"', name):
        return name
    escaped = name[1:-1].encode("utf-8", "surrogateescape")
    return codecs.decode(escaped, "unicode_escape").encode("latin-1").decode("utf-8", "surrogateescape")


def _build_unsupported_error(description: str) -> OfflocalError:
    return OfflocalError(
        f"The patch contains {description}.", "Only text files can be created, changed or deleted."
    )
