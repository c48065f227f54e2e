"""The view of a process that a provider's plugin gets."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from offlocal.plugin import UNKNOWN_TEXT, CommandTarget, Invocation, Peer
from offlocal_shell.interpreter.process import Process
from offlocal_shell.programs.connections import identify_database, parse_connection_string
lazy from offlocal_shell.analysis import CommandAnalyzer


class ProcessInvocation(Invocation):
    def __init__(self, process: Process, analyzer: CommandAnalyzer) -> None:
        self.process, self.analyzer = process, analyzer
        self.program, self.arguments, self.stdin = process.program, process.arguments, process.stdin
        self.directory, self.variables = process.state.directory, process.state.environ
        self.output = UNKNOWN_TEXT

    def list_mappings(self, provider: str) -> Sequence[Peer[Any]]:
        return self.analyzer.list_mappings(provider)

    def read_file(self, path: str | Path) -> str | None:
        return self.process.read_file(path)

    def write_file(self, path: str | Path, text: str | None) -> None:
        self.process.files.write(self.directory / path, text)

    def list_files(self, directory: str | Path, pattern: str) -> list[Path]:
        return self.process.files.list_matches(self.directory / directory, pattern)

    def set_output(self, text: str) -> None:
        self.output = text

    def run_command(self, arguments: Sequence[str], target: CommandTarget) -> None:
        state = self.process.state.fork()
        state.injected_target = target
        state.set_variable("DATABASE_URL", UNKNOWN_TEXT, export=True)
        self.process.start_child(arguments, state)

    def identify_database(self, connection_string: str) -> CommandTarget | None:
        return identify_database(self, parse_connection_string(connection_string))
