"""One simple command after expansion."""

from collections.abc import Sequence
from pathlib import Path

from offlocal.utils.command_options import CommandOptions
from offlocal_shell.interpreter.files import UNKNOWN_TEXT, VirtualFiles
from offlocal_shell.interpreter.state import Outcome, ShellState
from offlocal_shell.words import get_program_name
lazy from offlocal_shell.interpreter.evaluator import Interpreter


class Process:
    def __init__(
        self, interpreter: Interpreter, words: Sequence[str], state: ShellState, stdin: str | None
    ) -> None:
        self.interpreter, self.stdin = interpreter, stdin
        self.files: VirtualFiles = interpreter.files
        self.state: ShellState = state
        self.executable: str = words[0]
        self.arguments: list[str] = list(words[1:])
        self.program = get_program_name(self.executable)
        self.binds_files = True

    def parse_options(self, value_options: str = "", *, max_operands: int | None = None) -> CommandOptions:
        return CommandOptions(self.arguments, value_options, max_operands=max_operands)

    def read_file(self, path: str | Path) -> str | None:
        if str(path) in ("-", "/dev/stdin"):
            return self.stdin
        return self.files.read(self.state.directory / path, bind=self.binds_files)

    def read_input(self, paths: Sequence[str]) -> str:
        """The concatenated files, or standard input if there are none."""
        texts = [self.read_file(path) for path in paths or ["-"]]
        return "".join(UNKNOWN_TEXT if text is None else text for text in texts)

    def start_child(self, words: Sequence[str], state: ShellState | None = None) -> Outcome:
        return self.interpreter.run_words(words, state or self.state.fork(), self.stdin)

    def start_shell(
        self, script: str, parameters: Sequence[str] = ("sh",), state: ShellState | None = None
    ) -> Outcome:
        """Interpret `script` in a new shell, which inherits only the exported variables."""
        parent = state or self.state
        child = ShellState(parent.directory, parent.environ)
        child.parameters, child.injected_target = parameters, parent.injected_target
        return Outcome(self.interpreter.run_script(script, child, self.stdin).output)
