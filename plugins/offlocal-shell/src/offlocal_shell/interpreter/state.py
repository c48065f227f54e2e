"""The state of one shell process."""

from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import NamedTuple, Self

from offlocal_shell.interpreter.files import UNKNOWN_TEXT, normalize_path
from offlocal_shell.syntax.nodes import Node
lazy from offlocal.plugin import CommandTarget


class Outcome(NamedTuple):
    output: str = UNKNOWN_TEXT
    succeeded: bool | None = None
    """None if the exit status is known only once the command runs."""


SUCCESS = Outcome("", succeeded=True)


class ShellState:
    def __init__(self, directory: Path, environ: Mapping[str, str]) -> None:
        self.directory = self.previous_directory = directory
        self.directory_stack: tuple[Path, ...] = ()
        self.variables = dict(environ)
        self.exported_names = set(environ)
        self.arrays: dict[str, Sequence[str]] = {}
        self.functions: dict[str, Node] = {}
        self.parameters: Sequence[str] = ["bash"]
        """`$0`, `$1` and so on."""
        self.exports_all = False
        self.stop_reason: str | None = None
        """`exit` or `return`, once the remaining commands cannot run."""
        self.injected_target: CommandTarget | None = None
        """The environment whose variables a provider's program has injected."""

    @property
    def environ(self) -> dict[str, str]:
        return {name: value for name, value in self.variables.items() if name in self.exported_names}

    def fork(self) -> Self:
        state = copy(self)
        state.variables, state.exported_names = dict(self.variables), set(self.exported_names)
        state.arrays, state.functions = dict(self.arrays), dict(self.functions)
        return state

    def merge(self, branches: Sequence[ShellState]) -> None:
        """Continue after one of `branches` ran. What differs between them becomes unknown."""
        first, *others = [branch for branch in branches if not branch.stop_reason] or branches
        vars(self).update(vars(first))
        for other in others:
            for name in self.variables.keys() | other.variables.keys():
                # Where one branch leaves a variable unset, the other's value is the one that can do harm.
                if self.variables.setdefault(name, other.variables.get(name, "")) != other.variables.get(
                    name, self.variables[name]
                ):
                    self.variables[name] = UNKNOWN_TEXT
            for name, items in other.arrays.items():
                if self.arrays.setdefault(name, items) != items:
                    self.arrays[name] = [UNKNOWN_TEXT]
            self.exported_names |= other.exported_names
            self.functions |= other.functions
            if other.directory != self.directory:
                self.directory = Path(self.directory.anchor, UNKNOWN_TEXT)
            if other.parameters != self.parameters:
                self.parameters = [self.parameters[0], UNKNOWN_TEXT]

    def set_variable(self, name: str, value: str, *, export: bool = False) -> None:
        self.variables[name] = value
        self.arrays.pop(name, None)
        if export or self.exports_all:
            self.exported_names.add(name)

    def change_directory(self, path: str | Path) -> None:
        directory = Path(self.directory.anchor, UNKNOWN_TEXT) if UNKNOWN_TEXT in str(path) else path
        self.previous_directory, self.directory = self.directory, normalize_path(self.directory / directory)
