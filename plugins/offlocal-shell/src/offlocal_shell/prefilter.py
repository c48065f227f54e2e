"""Rule out most commands without parsing them. It may keep an unrelated command, but drops no relevant one.

It looks for trigger words in the command, and in the package scripts, shell scripts, Makefiles and
variables that the command names. It runs before every command, so it imports almost nothing.
"""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from offlocal_shell.triggers import Triggers
from offlocal_shell.words import (
    HTTP_CLIENTS,
    LIFECYCLE_SCRIPTS,
    MAKEFILES,
    PACKAGE_MANAGERS,
    SCRIPT_RUNNERS,
    SHELLS,
    get_program_name,
    is_shell_script,
)

_MAX_SCAN_COUNT = 50
_MAX_SCRIPT_BYTES = 200_000
_WORD = re.compile(r"[^\s;&|()<>`=,{}]+")
_SEPARATOR = re.compile(r"[;|(`\n]|&(?!\d)")
_VARIABLE = re.compile(r"\$\{?(\w+)")
_QUOTES = str.maketrans("", "", "'\"\\")
# Programs that start no other, so that their arguments are only text.
_INERT_PROGRAMS = {
    *("cat", "cd", "cp", "cut", "diff", "echo", "git", "grep", "head", "jq", "ls", "mkdir", "mv"),
    *("printf", "pwd", "rg", "rm", "sed", "sort", "tail", "touch", "tree", "uniq", "wc"),
}
_DIRECTORY_WORDS = frozenset({"cd", "pushd", "-C", "--prefix", "--dir", "--cwd", "--directory", "--chdir"})
_WORKSPACE_WORDS = frozenset(
    {"-w", "-r", "-F", "--filter", "--recursive", "--workspace", "--workspaces", "workspace", *SCRIPT_RUNNERS}
)
_SCRIPT_READERS = SHELLS | {"source", ".", "eval", "xargs"}


def names_trigger(text: str, triggers: Triggers) -> bool:
    """Whether `text` names a provider's program or host anywhere."""
    words = _split_words(text)
    return triggers.has_address(text) or any(
        triggers.has_program(get_program_name(word), words) for word in words
    )


def _split_words(text: str) -> list[str]:
    text = text.replace("\\\n", "").replace(":-", " ")
    words = _WORD.findall(text.translate(_QUOTES))
    # A backslash is either an escape or the separator of a Windows path.
    return words + _WORD.findall(text.replace("\\", " ").translate(_QUOTES)) if "\\" in text else words


class Prefilter:
    def __init__(self, triggers: Triggers, environ: Mapping[str, str]) -> None:
        self._triggers, self._environ = triggers, environ
        self._scanned: set[tuple[str, Path]] = set()
        self.found_trigger = False
        """False if a command was kept only because its scripts could not be followed."""

    def may_be_relevant(self, command: str, directory: Path) -> bool:
        words = _split_words(command)
        programs = {segment.split()[0] for segment in _SEPARATOR.split(command) if segment.strip()}
        if programs <= _INERT_PROGRAMS and not any(
            self._triggers.has_program(name, words) for name in programs
        ):
            return False
        return self._scan_text(command, directory)

    def _scan_text(self, text: str, directory: Path) -> bool:
        if (text, directory) in self._scanned:
            return False
        self._scanned.add((text, directory))
        text = " ".join(
            [text, *(self._environ.get(name, "") for name in set(_VARIABLE.findall(text)) - {"PATH"})]
        )
        if names_trigger(text, self._triggers):
            self.found_trigger = True
            return True
        words = _split_words(text)
        names = set(map(get_program_name, words))
        if len(self._scanned) > _MAX_SCAN_COUNT or (names & HTTP_CLIENTS and "$" in text):
            return True
        paths = [path for word, path in zip(words, words[1:], strict=False) if word in _DIRECTORY_WORDS]  # noqa: RUF007
        directories = [directory]
        for path in paths:
            directories += [base / os.path.expanduser(path) for base in (directories[-1], directory)]  # noqa: PTH111
        # Past a directory that is computed, any script or package may be meant.
        is_located = not any("$" in path or path[0] == "-" for path in paths) and len(paths) < _MAX_SCAN_COUNT
        runs_package = bool(names & (PACKAGE_MANAGERS | SCRIPT_RUNNERS)) or "--run" in words
        if (runs_package or "make" in names) and not (is_located and _WORKSPACE_WORDS.isdisjoint(words)):
            return True
        if runs_package and (
            "$" in text or any(self._scan_package(words, path) for path in set(directories))
        ):
            return True
        script_paths = _list_script_paths(text, words, names)
        if script_paths and not is_located:
            return True
        return any(self._scan_script(path, base) for base in set(directories) for path in script_paths)

    def _scan_package(self, words: list[str], start: Path) -> bool:
        start = start.resolve()
        directory = next(
            (path for path in (start, *start.parents) if (path / "package.json").is_file()), None
        )
        if directory is None:
            return False
        try:
            scripts = dict(json.loads((directory / "package.json").read_bytes()).get("scripts") or {})
        except OSError, ValueError, TypeError, AttributeError:
            return False
        names = {*words, *(["test"] if "t" in words else [])}
        for command in [*words, *(["install"] if "yarn" in words else [])]:
            names.update(LIFECYCLE_SCRIPTS.get(command, ()))
        # The caller's words are appended to the script, so they count as part of it.
        arguments = " ".join(word for word in words if get_program_name(word) not in PACKAGE_MANAGERS)
        return any(
            self._scan_text(str(script), directory) or names_trigger(f"{script} {arguments}", self._triggers)
            for name, script in scripts.items()
            if name in names or name.removeprefix("pre") in names or name.removeprefix("post") in names
        )

    def _scan_script(self, path: str, directory: Path) -> bool:
        if "$" in path or "*" in path:
            return True
        try:
            if not (file_path := (directory / Path(path).expanduser())).is_file():
                return False
            with file_path.open("rb") as file:
                data = file.read(_MAX_SCRIPT_BYTES)
        except OSError, ValueError, RuntimeError:
            return False
        text = data.decode(json.detect_encoding(data), errors="replace")
        if not is_shell_script(path, text[:200]):
            return False
        return len(data) == _MAX_SCRIPT_BYTES or self._scan_text(text, directory)


def _list_script_paths(text: str, words: list[str], names: set[str]) -> set[str]:
    """The words that may be a script that runs."""
    paths = {word for word in words if word.endswith((".sh", ".bash"))}
    if "make" in names:
        paths.update(MAKEFILES, (word for word in words if word.endswith(".mk")))
    first_words = set()
    for segment in _SEPARATOR.split(text):
        segment_words = [word for word in segment.translate(_QUOTES).split() if "=" not in word]
        first_words.update(segment_words[:1])
        paths.update(word for word in segment_words[:1] if "/" in word)
    if not (names & _SCRIPT_READERS - {"."} or "." in first_words):
        return paths | {word for word in words if word.startswith(("./", "../", "bin/", "scripts/"))}
    return paths | {word for word in words if not word.startswith("-")}
