"""Expand words as a shell does. A value that is known only at run time becomes `UNKNOWN_TEXT`."""

import os
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from offlocal_shell.errors import AnalysisError
from offlocal_shell.interpreter.files import MAX_FILE_BYTES, UNKNOWN_TEXT, VirtualFiles
from offlocal_shell.interpreter.state import ShellState
from offlocal_shell.syntax.nodes import Node, Opaque, Parameter, Substitution, Text, Word

_BRACE_LIST = re.compile(r"\{([^{},]*(?:,[^{},]*)+)\}")
_MAX_TRIMMED_LENGTH = 2000


class WordExpander:
    def __init__(
        self, state: ShellState, files: VirtualFiles, capture_output: Callable[[Node, ShellState], str]
    ) -> None:
        self._state, self._files, self._capture_output = state, files, capture_output

    def expand_text(self, word: Word) -> str:
        """Expand without splitting or globbing, as in an assignment."""
        text = "".join(" ".join(self._expand_part(part)) for part in self._expand_tilde(word))
        if len(text) > MAX_FILE_BYTES:
            raise AnalysisError(f"a value in it has more than {MAX_FILE_BYTES:,} characters")
        return text

    def expand_words(self, words: Sequence[Word]) -> list[str]:
        return [field for word in words for field in self._expand_fields(self._expand_tilde(word))]

    def _expand_fields(self, word: Word) -> list[str]:
        fields: list[str | None] = [None]
        for part in word:
            values: Sequence[str | None] = self._expand_part(part)
            if isinstance(part, Parameter | Substitution) and not part.is_quoted:
                values = [value or None for value in re.split(r"\s+", " ".join(filter(None, values)))]
            if values and values[0] is not None:
                fields[-1] = (fields[-1] or "") + values[0]
            fields += values[1:]
        texts = [field for field in fields if field is not None]
        unquoted_text = "".join(part.value for part in word if isinstance(part, Text) and not part.is_quoted)
        if len(texts) == 1 and _BRACE_LIST.search(unquoted_text) and (match := _BRACE_LIST.search(texts[0])):
            prefix, suffix = texts[0][: match.start()], texts[0][match.end() :]
            texts = [prefix + item + suffix for item in match[1].split(",")]
        if "*" in unquoted_text:
            return [path for text in texts for path in self._expand_glob(text)]
        return texts

    def _expand_glob(self, pattern: str) -> list[str]:
        directory = self._state.directory
        paths = self._files.list_matches(directory, re.sub(r"\*+", "*", pattern))
        return [os.path.relpath(path, directory) for path in paths] or [pattern]

    def _expand_tilde(self, word: Word) -> Word:
        match word:
            case [Text(value, False), *rest] if value == "~" or value.startswith("~/"):
                home = self._state.variables.get("HOME") or str(Path.home())
                return [Text(home, is_quoted=True), Text(value[1:], is_quoted=False), *rest]
        return word

    def _expand_part(self, part: Text | Parameter | Substitution | Opaque) -> Sequence[str]:
        match part:
            case Text():
                return [part.value]
            case Parameter():
                return self._expand_parameter(part)
            case Opaque():
                self.expand_text(part.substitutions)
                return [UNKNOWN_TEXT]
        output = self._capture_output(part.body, self._state.fork())
        if not part.is_process:
            return [output.rstrip("\n")]
        path = Path(f"/dev/offlocal-pipe-{len(self._files.written)}")
        self._files.write(path, output)
        return [str(path)]

    def _expand_parameter(self, parameter: Parameter) -> Sequence[str]:
        name, _, operator, operand = parameter
        values = self._find_values(name)
        is_missing = values is None or (operator.startswith(":") and not any(values))
        match operator.removeprefix(":"):
            case "-" | "=" if is_missing:
                default = self.expand_text(operand)
                if operator.endswith("="):
                    self._state.set_variable(name, default)
                return [default]
            case "+":
                return ["" if is_missing else self.expand_text(operand)]
            case "#" | "##" | "%" | "%%" if values:
                return [_trim_pattern(values[0], operator, self.expand_text(operand))]
        if values is None:
            # The agent's shell may have variables that the hook does not, for example from a profile.
            return [""] if name.isdecimal() else [UNKNOWN_TEXT]
        return values

    def _find_values(self, name: str) -> Sequence[str] | None:
        state = self._state
        if name.isdecimal():
            return state.parameters[int(name) : int(name) + 1] or None
        special_values = {
            "@": state.parameters[1:],
            "*": state.parameters[1:],
            "#": [str(len(state.parameters) - 1)],
            "PWD": [str(state.directory)],
        }
        if name in special_values:
            return special_values[name]
        return state.arrays.get(name, [state.variables[name]] if name in state.variables else None)


def _trim_pattern(value: str, operator: str, pattern: str) -> str:
    if UNKNOWN_TEXT in value + pattern or len(value) > _MAX_TRIMMED_LENGTH:
        return UNKNOWN_TEXT
    indexes = range(len(value) + 1)
    for index in indexes if operator in ("#", "%%") else reversed(indexes):
        removed, remainder = (value[:index], value[index:])[:: 1 if operator[0] == "#" else -1]
        if fnmatchcase(removed, pattern):
            return remainder
    return value
