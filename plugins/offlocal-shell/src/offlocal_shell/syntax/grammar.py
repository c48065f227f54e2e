"""Run tree-sitter's bash grammar, after rewriting the constructs that it gets wrong.

It rejects many valid lines with a here-document, such as `psql <<SQL 2>&1 | tail`. After a pipeline of
three commands, it can read the next line as further arguments. It reads the argument `==` as an operator.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from offlocal_shell.errors import AnalysisError

HEREDOC_PREFIX = "__offlocal_heredoc_"
_MAX_REWRITE_COUNT = 200
_HEREDOC_OPERATOR = re.compile(rb"""<<(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|[^\s;&|<>()'"])+)""")
_LINE_END = re.compile(rb"(?<!\\)\n")


class Heredoc(NamedTuple):
    body: str
    is_quoted: bool


class ParsedSource(NamedTuple):
    root: Node
    source: bytes
    heredocs: list[Heredoc]
    """The source redirects from `HEREDOC_PREFIX` and an index into this list."""


def parse_source(text: str) -> ParsedSource:
    source = text.replace("\r\n", "\n").encode(errors="replace") + b"\n"
    heredocs: list[Heredoc] = []
    for _ in range(_MAX_REWRITE_COUNT):
        root = _create_parser().parse(source).root_node
        operator = _find_heredoc_operator(root, source)
        limit = operator.start() if operator else len(source)
        if offsets := [offset for offset in _find_false_operators(root) if offset < limit]:
            source = _insert_text(source, offsets, b"''")
        elif offsets := [offset for offset in _find_merged_lines(root, source) if offset < limit]:
            source = _insert_text(source, offsets, b";")
        elif operator:
            source = _extract_heredoc(source, operator, heredocs)
        else:
            return ParsedSource(root, source, heredocs)
    raise AnalysisError(f"it has more than {_MAX_REWRITE_COUNT} here-documents")


def walk_tree(root: Node) -> Iterator[Node]:
    """Yield every node in source order."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack.extend(reversed(node.children))


@cache
def _create_parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def _find_heredoc_operator(root: Node, source: bytes) -> re.Match[bytes] | None:
    if b"<<" in source:
        for node in walk_tree(root):
            if node.type in ("<<", "<<-") and node.parent and node.parent.type != "binary_expression":
                return _HEREDOC_OPERATOR.match(source, node.end_byte - len(node.type))
    return None


def _extract_heredoc(source: bytes, operator: re.Match[bytes], heredocs: list[Heredoc]) -> bytes:
    delimiter = re.sub(rb"""['"\\]""", b"", operator[2])
    line_end = _LINE_END.search(source, operator.end())
    start = line_end.end() if line_end else len(source)
    indentation = rb"\t*" if operator[1] else b""
    terminator = re.compile(rb"(?m)^" + indentation + re.escape(delimiter) + rb"(?:\n|(?=\)))")
    match = terminator.search(source, start)
    body_end, end = match.span() if match else (len(source), len(source))
    body = re.sub(rb"(?m)^\t+", b"", source[start:body_end]) if operator[1] else source[start:body_end]
    redirect = f"<{HEREDOC_PREFIX}{len(heredocs)} ".encode()
    heredocs.append(Heredoc(body.decode(), is_quoted=delimiter != operator[2]))
    return source[: operator.start()] + redirect + source[operator.end() : start] + source[end:]


def _insert_text(source: bytes, offsets: list[int], text: bytes) -> bytes:
    return text.join(source[start:end] for start, end in pairwise([0, *sorted(set(offsets)), len(source)]))


def _find_false_operators(root: Node) -> Iterator[int]:
    """Yield the offset inside each `==` or `=~` that is an argument. Empty quotes there make it a word."""
    for node in walk_tree(root):
        if node.type in ("==", "=~") and node.parent and node.parent.type in ("command", "ERROR"):
            yield node.start_byte + 1


def _find_merged_lines(root: Node, source: bytes) -> Iterator[int]:
    """Yield the offset of each line end that the grammar took for a space inside one command."""
    for node in walk_tree(root):
        if node.type in ("command", "file_redirect", "redirected_statement", "declaration_command"):
            children = [child for child in node.children if child.type != "comment"]
            for left, right in pairwise(children):
                if _LINE_END.search(source, left.end_byte, right.start_byte + 1):
                    yield left.end_byte
                    break
