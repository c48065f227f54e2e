"""Convert tree-sitter's concrete tree to the nodes of `nodes.py`."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node as SourceNode

from offlocal_shell.errors import AnalysisError
from offlocal_shell.syntax.grammar import HEREDOC_PREFIX, Heredoc, parse_source, walk_tree
from offlocal_shell.syntax.nodes import (
    Assignment,
    Case,
    Command,
    CommandList,
    Conditional,
    ForLoop,
    Function,
    Group,
    Negation,
    Node,
    Opaque,
    Parameter,
    Pipeline,
    Redirect,
    Substitution,
    Text,
    Word,
)

_REDIRECT_TYPES = ("file_redirect", "herestring_redirect")
_SUBSTITUTION_TYPES = ("command_substitution", "process_substitution")
_STATEMENT_TYPES = {
    *("command", "declaration_command", "unset_command", "test_command", "variable_assignment"),
    *("variable_assignments", "list", "pipeline", "redirected_statement", "subshell"),
    *("compound_statement", "do_group", "negated_command", "if_statement", "while_statement"),
    *("for_statement", "c_style_for_statement", "case_statement", "function_definition", "ERROR"),
}
_PARAMETER = re.compile(r"\$\{?(\w+|[@*#?$!-])(?:\[[@*]\])?(:?[-=?+]|##?|%%?|\}?$|)")
_HEREDOC_EXPANSION = re.compile(
    r"(\\[$`\\\n]|\$\w+|\$\{[^{}]*\}|`[^`]*`|\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))"
)
_ANSI_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def parse_script(text: str) -> tuple[Node, str]:
    """Return the tree, and the text from the line of the first syntax error, which the tree may not cover."""
    root, source, heredocs = parse_source(text)
    unparsed_text = ""
    if root.has_error:
        error = next((node for node in walk_tree(root) if node.is_error or node.is_missing), root)
        unparsed_text = source[source.rfind(b"\n", 0, error.start_byte) + 1 :].decode(errors="replace")
    try:
        return _Converter(source, heredocs).convert_statements(root.children), unparsed_text
    except RecursionError:
        raise AnalysisError("it is nested too deeply") from None


def unescape_text(text: str) -> str:
    """Interpret backslash escapes as `$'...'` and printf do."""
    return re.sub(r"""\\([ntr\\'"])""", lambda match: _ANSI_ESCAPES.get(match[1], match[1]), text)


class _Converter:
    def __init__(self, source: bytes, heredocs: Sequence[Heredoc]) -> None:
        self._source, self._heredocs = source, heredocs

    def convert_statements(self, nodes: Sequence[SourceNode]) -> Node:
        """The grammar's nesting of `|` and `&&` is unreliable, so the operators are grouped here."""
        items: list[tuple[str, list[Node]]] = []
        operator = ";"
        for token in (token for node in nodes for token in self._flatten(node)):
            if isinstance(token, str):
                operator = token
                continue
            if operator == "|" and items:
                items[-1][1].append(token)
            else:
                items.append((operator, [token]))
            operator = ";"
        return CommandList([(key, Pipeline(stages) if stages[1:] else stages[0]) for key, stages in items])

    def _flatten(self, node: SourceNode) -> list[Node | str]:
        tokens: list[Node | str] = []
        stack = [node]
        while stack:
            node = stack.pop()
            if node.type in ("list", "pipeline", "ERROR"):
                stack.extend(reversed(node.children))
            elif node.type in ("&&", "||", "|", "|&"):
                tokens.append(node.type.replace("|&", "|"))
            elif node.type == "redirected_statement":
                tokens += self._flatten_redirected(node)
            elif node.type in _STATEMENT_TYPES:
                tokens.append(self._convert_statement(node))
        return tokens

    def _flatten_redirected(self, node: SourceNode) -> list[Node | str]:
        """A redirect after a list or a pipeline belongs to its last command."""
        tokens = [token for child in node.children for token in self._flatten(child)]
        tail = self._convert_command([child for child in node.children if child.type in _REDIRECT_TYPES])
        last = tokens.pop() if tokens else Command(())
        if isinstance(last, Command):
            words, redirects = [*last.words, *tail.words], [*last.redirects, *tail.redirects]
            return [*tokens, Command(words, last.assignments, redirects)]
        return [*tokens, last if isinstance(last, str) else Group(last, tail.redirects)]

    def _convert_statement(self, node: SourceNode) -> Node:
        children = node.children
        match node.type:
            case "command" if children[-1].type == "subshell":  # `time (...)`
                return self._convert_statement(children[-1])
            case "command" | "variable_assignments" | "declaration_command" | "unset_command":
                return self._convert_command(children)
            case "variable_assignment":
                return self._convert_command([node])
            case "test_command":
                return Command([self._convert_word(child) for child in _list_test_operands(node)])
            case "negated_command":
                return Negation(self.convert_statements(children))
            case "if_statement" | "while_statement":
                return self._convert_conditional(children)
            case "for_statement" | "case_statement" | "function_definition":
                return self._convert_named_statement(node)
        return Group(self.convert_statements(children), is_subshell=node.type == "subshell")

    def _convert_named_statement(self, node: SourceNode) -> Node:
        values = [self._convert_word(child) for child in node.children_by_field_name("value")]
        if node.type == "case_statement":
            branches = [
                (
                    [
                        self._get_text(pattern).strip("'\"")
                        for pattern in item.children_by_field_name("value")
                    ],
                    self.convert_statements(item.children),
                )
                for item in node.children
                if item.type == "case_item"
            ]
            return Case(values[0] if values else (), branches)
        name = node.child_by_field_name("variable") or node.child_by_field_name("name") or node
        body = self.convert_statements(node.children_by_field_name("body"))
        if node.type == "function_definition":
            return Function(self._get_text(name), body)
        return ForLoop(self._get_text(name), values or [[Parameter("@", is_quoted=True)]], body)

    def _convert_conditional(self, children: Sequence[SourceNode]) -> Node:
        types = [child.type for child in children]
        start = next((index for index, name in enumerate(types) if name in ("then", "do_group")), 0)
        clauses = [child for child in children if child.type in ("elif_clause", "else_clause")]
        alternative: Node = CommandList(())
        if clauses and clauses[0].type == "elif_clause":
            alternative = self._convert_conditional([*clauses[0].children, *clauses[1:]])
        elif clauses:
            alternative = self.convert_statements(clauses[0].children)
        condition = self.convert_statements(children[:start])
        if types[0] in ("while", "until"):
            # A later iteration may take the other branch, so the condition's status is made unknown.
            condition = CommandList([(";", condition), (";", Command([[Text("read", is_quoted=False)]]))])
        return Conditional(condition, self.convert_statements(children[start:]), alternative)

    def _convert_command(self, children: Sequence[SourceNode]) -> Command:
        words: list[Word] = []
        assignments: list[Assignment] = []
        redirects: list[Redirect] = []
        previous_end: int | None = None
        for child in children:
            if child.type == "variable_assignment":
                assignments.append(self._convert_assignment(child))
            elif child.type in _REDIRECT_TYPES:
                # The grammar takes the arguments after a redirect for further destinations.
                destinations = [node for node in child.named_children if node.type != "file_descriptor"]
                redirects += self._convert_redirect(child, destinations[0]) if destinations else ()
                words += map(self._convert_word, destinations[1:])
            elif child.type != "comment":
                gap = None if previous_end is None else self._source[previous_end : child.start_byte]
                prefix = words.pop() if words and gap in (b"", b"\\\n") else ()
                words.append([*prefix, *self._convert_word(child)])
                previous_end = child.end_byte
        return Command(words, assignments, redirects)

    def _convert_assignment(self, node: SourceNode) -> Assignment:
        name, value = self._get_text(node.children[0]), node.child_by_field_name("value")
        previous = [Parameter(name, is_quoted=True)] if node.children[1].type == "+=" else []
        if value and value.type == "array":
            items = [self._convert_word(child) for child in value.named_children if child.type != "comment"]
            return Assignment(name, [previous, *items] if previous else items, is_array=True)
        return Assignment(name, [[*previous, *(self._convert_word(value) if value else ())]])

    def _convert_redirect(self, node: SourceNode, destination: SourceNode) -> list[Redirect]:
        operator = self._source[node.start_byte : destination.start_byte].decode().strip().lstrip("01")
        if (name := self._get_text(destination)).startswith(HEREDOC_PREFIX):
            heredoc = self._heredocs[int(name.removeprefix(HEREDOC_PREFIX))]
            return [Redirect("<<<", list(_convert_heredoc(heredoc)))]
        operator = operator.removeprefix("&").removesuffix("|")
        word = self._convert_word(destination)
        if operator == "<<<":
            return [Redirect(operator, [*word, Text("\n", is_quoted=True)])]
        return [Redirect(operator, word)] if operator in ("<", ">", ">>") else []

    def _convert_word(self, node: SourceNode, *, is_quoted: bool = False) -> Word:
        text = self._get_text(node)
        match node.type:
            case "raw_string":
                return [Text(text[1:-1], is_quoted=True)]
            case "ansi_c_string":
                return [Text(unescape_text(text[2:-1]), is_quoted=True)]
            case "string":
                return self._convert_string(node)
            case "simple_expansion" | "expansion":
                return self._convert_parameter(node, is_quoted)
            case "command_substitution" | "process_substitution":
                body = self.convert_statements(node.children)
                if redirects := node.children_by_field_name("redirect"):  # `$(< file)`
                    body = Command([[Text("cat", False)]], (), self._convert_command(redirects).redirects)
                return [Substitution(body, is_quoted, node.type == "process_substitution")]
            case "concatenation" | "command_name" | "translated_string":
                return [part for child in node.children for part in self._convert_word(child)]
        if node.named_child_count:
            return [self._convert_opaque(node)]
        return [
            Text(piece, is_quoted or index % 2 == 1)
            for index, piece in enumerate(re.split(r"\\(.)", text.replace("\\\n", "")))
            if piece
        ]

    def _convert_string(self, node: SourceNode) -> Word:
        parts: list[Text | Parameter | Substitution | Opaque] = []
        offset = node.start_byte + 1
        for child in [*(child for child in node.named_children if child.type != "string_content"), None]:
            # An expansion's node can include the whitespace before it.
            start = child.end_byte - len((child.text or b"").lstrip()) if child else node.end_byte - 1
            literal = self._source[offset:start].decode(errors="replace")
            parts.append(Text(re.sub(r'\\([$`"\\])|\\\n', r"\1", literal), is_quoted=True))
            if child:
                parts += self._convert_word(child, is_quoted=True)
                offset = child.end_byte
        return [part for part in parts if part != Text("", is_quoted=True)] or parts[:1]

    def _convert_parameter(self, node: SourceNode, is_quoted: bool) -> Word:
        text = self._get_text(node).lstrip()
        if text.startswith("${BASH_SOURCE"):
            return [Parameter("0", is_quoted)]
        if not (match := _PARAMETER.match(text)) or (not match[2] and match.end() < len(text)):
            return [self._convert_opaque(node)]
        offset = node.end_byte - len(text[match.end() :].encode())
        operand = [
            part
            for child in node.children[:-1]
            if child.start_byte >= offset
            for part in self._convert_word(child, is_quoted=is_quoted)
        ]
        return [Parameter(match[1], is_quoted, match[2].strip("}"), operand)]

    def _convert_opaque(self, node: SourceNode) -> Opaque:
        return Opaque(
            [
                part
                for child in node.named_children
                for part in (
                    self._convert_word(child)
                    if child.type in _SUBSTITUTION_TYPES
                    else [self._convert_opaque(child)]
                )
            ]
        )

    def _get_text(self, node: SourceNode) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")


def _list_test_operands(node: SourceNode) -> Iterator[SourceNode]:
    for child in node.children:
        if child.type.endswith("_expression"):
            yield from _list_test_operands(child)
        else:
            yield child


def _convert_heredoc(heredoc: Heredoc) -> Iterator[Text | Parameter | Substitution | Opaque]:
    pieces = [heredoc.body] if heredoc.is_quoted else _HEREDOC_EXPANSION.split(heredoc.body)
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            yield Text(piece, is_quoted=True)
            continue
        match parse_script(f'"{piece}"')[0]:
            case CommandList([(_, Command([word]))]):
                yield from word
            case _:
                yield Opaque()
