"""Walk a syntax tree, tracking directories, variables and files, and report each program that may start."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from offlocal_shell.errors import AnalysisError
from offlocal_shell.interpreter.builtins import BUILTINS
from offlocal_shell.interpreter.expansion import WordExpander
from offlocal_shell.interpreter.files import UNKNOWN_TEXT, VirtualFiles
from offlocal_shell.interpreter.packages import PACKAGE_PROGRAMS
from offlocal_shell.interpreter.process import Process
from offlocal_shell.interpreter.state import SUCCESS, Outcome, ShellState
from offlocal_shell.interpreter.utilities import UTILITIES
from offlocal_shell.interpreter.wrappers import WRAPPERS, run_script_file
from offlocal_shell.syntax import nodes
from offlocal_shell.syntax.parser import parse_script

MAX_COMMAND_COUNT = 20_000
MAX_CALL_DEPTH = 30
_MAX_SCRIPT_LENGTH = 1_000_000
_DECLARATION_PROGRAMS = ("export", "declare", "typeset", "local", "readonly")
_PROGRAMS = UTILITIES | WRAPPERS | PACKAGE_PROGRAMS | BUILTINS


class Interpreter:
    """`inspect_process` is called for every other program, and returns its outcome if it knows it."""

    def __init__(self, inspect_process: Callable[[Process], Outcome | None]) -> None:
        self.files = VirtualFiles()
        self.unparsed_texts: list[str] = []
        """The parts of scripts that follow a syntax error, in which commands may have been missed."""
        self.scripts: list[str] = []
        """Every text that was interpreted."""
        self._inspect_process = inspect_process
        self._command_count = self._depth = 0

    def run_script(self, script: str, state: ShellState, stdin: str | None = None) -> Outcome:
        if len(script) > _MAX_SCRIPT_LENGTH:
            raise AnalysisError(f"it has more than {_MAX_SCRIPT_LENGTH:,} characters")
        self.scripts.append(script)
        tree, unparsed_text = parse_script(script)
        if unparsed_text:
            self.unparsed_texts.append(unparsed_text)
        return self._run_node(tree, state, stdin)

    def run_words(self, words: Sequence[str], state: ShellState, stdin: str | None) -> Outcome:
        self._command_count += 1
        if self._command_count > MAX_COMMAND_COUNT or self._depth >= MAX_CALL_DEPTH:
            raise AnalysisError(
                f"it runs more than {MAX_COMMAND_COUNT:,} commands, or nests more than {MAX_CALL_DEPTH}"
            )
        if not words:
            return SUCCESS
        self._depth += 1
        try:
            process = Process(self, words, state, stdin)
            if words[0] in state.functions:
                return self._call_function(process)
            if handler := _PROGRAMS.get(process.program):
                process.binds_files = process.program not in UTILITIES
                return handler(process)
            # A script in the checkout may have a provider's name, so both are considered.
            outcome = self._inspect_process(process)
            return outcome or run_script_file(process)
        finally:
            self._depth -= 1

    def _call_function(self, process: Process) -> Outcome:
        state, parameters = process.state, process.state.parameters
        # Without its definition, a recursive call or a wrapper of the same name reaches the program.
        body = state.functions.pop(process.executable)
        state.parameters = [parameters[0], *process.arguments]
        outcome = self._run_node(body, state, process.stdin)
        state.functions[process.executable], state.parameters = body, parameters
        if state.stop_reason == "return":
            state.stop_reason = None
        return Outcome(outcome.output)

    def _run_node(self, node: nodes.Node, state: ShellState, stdin: str | None) -> Outcome:
        match node:
            case nodes.Command():
                return self._run_command(node, state, stdin)
            case nodes.CommandList():
                return self._run_list(node, state, stdin)
            case nodes.Pipeline():
                for stage in node.stages:
                    stdin = self._run_node(stage, state.fork(), stdin).output
                return Outcome(stdin or "")
            case nodes.Group():
                inner_state = state.fork() if node.is_subshell else state
                return self._apply_redirects(
                    node.redirects, state, stdin, lambda text: self._run_node(node.body, inner_state, text)
                )
            case nodes.Negation():
                output, succeeded = self._run_node(node.body, state, stdin)
                return Outcome(output, None if succeeded is None else not succeeded)
            case nodes.Function():
                state.functions[node.name] = node.body
                return SUCCESS
        return self._run_control_flow(node, state, stdin)

    def _run_control_flow(
        self, node: nodes.Conditional | nodes.Case | nodes.ForLoop, state: ShellState, stdin: str | None
    ) -> Outcome:
        expander = self._create_expander(state)
        if isinstance(node, nodes.ForLoop):
            outputs = []
            for value in expander.expand_words(node.words):
                state.set_variable(node.variable, value)
                outputs.append(self._run_node(node.body, state, stdin).output)
            return Outcome("".join(outputs))
        if isinstance(node, nodes.Conditional):
            succeeded = self._run_node(node.condition, state, stdin).succeeded
            branches = [node.consequence, node.alternative]
            return self._run_branches(
                branches if succeeded is None else [branches[not succeeded]], state, stdin
            )
        subject, branches = expander.expand_text(node.subject), []
        for patterns, body in [*node.branches, (["*"], nodes.CommandList(()))]:
            if UNKNOWN_TEXT in subject or any("$" in pattern for pattern in patterns):
                branches.append(body)
            elif any(fnmatchcase(subject, pattern) for pattern in patterns):
                branches.append(body)
                break
        return self._run_branches(branches, state, stdin)

    def _run_branches(self, branches: Sequence[nodes.Node], state: ShellState, stdin: str | None) -> Outcome:
        if len(branches) == 1:
            return self._run_node(branches[0], state, stdin)
        states = [state.fork() for _ in branches]
        original_files, branch_files = self.files.written, []
        for branch, branch_state in zip(branches, states, strict=True):
            self.files.written = dict(original_files)
            self._run_node(branch, branch_state, stdin)
            branch_files += [] if branch_state.stop_reason else [self.files.written]
        self.files.written = original_files
        self.files.merge(branch_files)
        state.merge(states)
        return Outcome()

    def _run_list(self, node: nodes.CommandList, state: ShellState, stdin: str | None) -> Outcome:
        outputs: list[str] = []
        succeeded: bool | None = True
        for operator, item in node.items:
            if state.stop_reason:
                break
            if operator == ";" or succeeded is (operator == "&&"):
                output, succeeded = self._run_node(item, state, stdin)
                outputs.append(output)
            elif succeeded is None and operator == "&&":
                # The command before is assumed to succeed, but an `exit` here hides nothing after it.
                outputs.append(self._run_node(item, state, stdin).output)
                state.stop_reason = None
            elif succeeded is None:
                self._run_branches([nodes.CommandList(()), item], state, stdin)
        return Outcome("".join(outputs), succeeded)

    def _run_command(self, command: nodes.Command, state: ShellState, stdin: str | None) -> Outcome:
        words = self._create_expander(state).expand_words(command.words)
        is_persistent = not words or words[0] in _DECLARATION_PROGRAMS
        inner_state = state if is_persistent or not command.assignments else state.fork()
        expander = self._create_expander(inner_state)
        for name, values, is_array in command.assignments:
            if is_array:
                inner_state.arrays[name] = expander.expand_words(values)
            else:
                is_exported = not is_persistent or words[:1] == ["export"] or "-x" in words
                inner_state.set_variable(name, expander.expand_text(values[0]), export=is_exported)
        if command.assignments and words[:1] == ["read"]:
            inner_state = state
        outcome = self._apply_redirects(
            command.redirects, state, stdin, lambda text: self.run_words(words, inner_state, text)
        )
        # The status of an assignment is that of its substitution.
        return outcome if words else Outcome("")

    def _apply_redirects(
        self,
        redirects: Sequence[nodes.Redirect],
        state: ShellState,
        stdin: str | None,
        run: Callable[[str | None], Outcome],
    ) -> Outcome:
        expander, destinations = self._create_expander(state), []
        for operator, word in redirects:
            text = expander.expand_text(word)
            if operator == "<<<":
                stdin = text
            elif operator == "<":
                content = self.files.read(state.directory / text, bind=False)
                stdin = UNKNOWN_TEXT if content is None else content
            else:
                destinations.append((operator, state.directory / text))
        outcome = run(stdin)
        for operator, path in destinations:
            previous_text = self.files.read(path, bind=False) if operator == ">>" else None
            self.files.write(path, (previous_text or "") + outcome.output)
        return outcome._replace(output="") if destinations else outcome

    def _create_expander(self, state: ShellState) -> WordExpander:
        return WordExpander(state, self.files, lambda node, child: self._run_node(node, child, None).output)
