"""The syntax tree. It keeps only what decides which programs start, and with which input."""

from collections.abc import Sequence
from typing import NamedTuple


class Text(NamedTuple):
    value: str
    is_quoted: bool


class Parameter(NamedTuple):
    """`$name`, or `${name OPERATOR operand}`."""

    name: str
    is_quoted: bool
    operator: str = ""
    operand: Word = ()


class Substitution(NamedTuple):
    """`$(body)`, or `<(body)` if `is_process` is true."""

    body: Node
    is_quoted: bool
    is_process: bool = False


class Opaque(NamedTuple):
    """An expansion whose value is not computed, such as arithmetic. Its substitutions still run."""

    substitutions: Word = ()


type Word = Sequence[Text | Parameter | Substitution | Opaque]


class Assignment(NamedTuple):
    name: str
    words: Sequence[Word]
    is_array: bool = False


class Redirect(NamedTuple):
    operator: str
    """`<`, `>`, `>>`, or `<<<` for both a here-string and a here-document."""
    word: Word


class Command(NamedTuple):
    words: Sequence[Word]
    assignments: Sequence[Assignment] = ()
    redirects: Sequence[Redirect] = ()


class Pipeline(NamedTuple):
    stages: Sequence[Node]


class CommandList(NamedTuple):
    items: Sequence[tuple[str, Node]]
    """Each node with the operator before it: `;`, `&&` or `||`."""


class Group(NamedTuple):
    body: Node
    redirects: Sequence[Redirect] = ()
    is_subshell: bool = False


class Negation(NamedTuple):
    body: Node


class Conditional(NamedTuple):
    """`if`, and also `while`, whose body is interpreted once."""

    condition: Node
    consequence: Node
    alternative: Node


class Case(NamedTuple):
    subject: Word
    branches: Sequence[tuple[Sequence[str], Node]]


class ForLoop(NamedTuple):
    variable: str
    words: Sequence[Word]
    body: Node


class Function(NamedTuple):
    name: str
    body: Node


type Node = Command | Pipeline | CommandList | Group | Negation | Conditional | Case | ForLoop | Function
