"""Interpret the recipes that `make` would run. It supports plain rules and variables."""

import re
from collections import defaultdict

from offlocal_shell.interpreter.files import UNKNOWN_TEXT
from offlocal_shell.interpreter.process import Process
from offlocal_shell.interpreter.state import Outcome
from offlocal_shell.words import MAKEFILES

_ASSIGNMENT = re.compile(r"(export\s+)?(\w+)\s*([:?+]*)=\s*(.*)")
_RULE = re.compile(r"([^\s:#=][^:#=]*)::?([^#;=]*)(?:;(.*)|#.*)?")
_REFERENCE = re.compile(r"\$(?:\$|\(([^()]*)\)|\{([^{}]*)\}|.)")
_MAX_EXPANSION_DEPTH = 5


def run_make(process: Process) -> Outcome:
    options, state = process.parse_options("-C --directory -f --file"), process.state.fork()
    if options.has("-n", "--dry-run", "--just-print"):
        return Outcome()
    state.change_directory(options.get("-C", "--directory") or ".")
    texts = (
        process.read_file(state.directory / name) for name in options.get_all("-f", "--file") or MAKEFILES
    )
    makefile = _Makefile(process, {**state.environ, "MAKE": "make"})
    makefile.load(next(filter(None, texts), ""))
    overrides = dict(operand.split("=", 1) for operand in options.operands if "=" in operand)
    makefile.variables |= overrides
    for name in makefile.variables if makefile.exports_all else {*makefile.exported_names, *overrides}:
        state.set_variable(name, makefile.expand(makefile.variables[name]), export=True)
    goals = [operand for operand in options.operands if "=" not in operand]
    default_goals = [name for name in makefile.prerequisites if not name.startswith(".")][:1]
    visited: set[str] = set()
    for goal in goals or default_goals:
        for line in makefile.list_commands(goal, visited):
            process.start_shell(makefile.expand(line).lstrip("@-+ \t"), state=state)
    return Outcome()


class _Makefile:
    def __init__(self, process: Process, variables: dict[str, str]) -> None:
        self._process, self.variables = process, variables
        self.exported_names: set[str] = set()
        self.exports_all = False
        self.prerequisites: dict[str, list[str]] = defaultdict(list)
        self._recipes: dict[str, list[str]] = defaultdict(list)

    def load(self, text: str, *, may_include: bool = True) -> None:
        targets: list[str] = []
        for line in text.replace("\\\n", " ").splitlines():
            if line.startswith("\t"):
                for target in targets:
                    self._recipes[target].append(line)
            elif match := _ASSIGNMENT.fullmatch(line):
                if match[3] != "?" or match[2] not in self.variables:
                    previous = f"{self.variables.get(match[2], '')} " if match[3] == "+" else ""
                    self.variables[match[2]] = previous + match[4].strip()
                self.exported_names.update([match[2]] if match[1] else ())
            elif may_include and (match := re.fullmatch(r"-?include\s+(\S+)", line)):
                self.load(self._process.read_file(self.expand(match[1])) or "", may_include=False)
            elif match := _RULE.fullmatch(line):
                targets = self.expand(match[1]).split()
                for target in targets:
                    self.prerequisites[target] += self.expand(match[2]).split()
                    self._recipes[target] += filter(None, [match[3]])
            self.exports_all |= line.strip() == "export"

    def list_commands(self, target: str, visited: set[str]) -> list[str]:
        if target in visited:
            return []
        visited.add(target)
        lines = [line for name in self.prerequisites[target] for line in self.list_commands(name, visited)]
        return lines + self._recipes[target]

    def expand(self, text: str, depth: int = 0) -> str:
        def expand_reference(match: re.Match[str]) -> str:
            name = match[1] or match[2] or ""
            if match[0] == "$$":
                return "$"
            if name.startswith("shell "):
                return f"$({name.removeprefix('shell ')})"
            if name in self.variables and depth < _MAX_EXPANSION_DEPTH:
                return self.expand(self.variables[name], depth + 1)
            return UNKNOWN_TEXT

        return _REFERENCE.sub(expand_reference, text)
