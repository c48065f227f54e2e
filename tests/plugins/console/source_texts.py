"""Find the English texts in the console's source that need a translation."""

import ast
from pathlib import Path

from jinja2 import nodes

import offlocal_console
from offlocal_console.labels import BADGES, EVENT_KINDS, FIELD_LABELS
from offlocal_console.pages.audit import PERIODS
from offlocal_console.rendering import templates

_TERMINAL_MODULES = ("serving.py", "sign_in_links.py")
_TEXT_ARGUMENT_COUNTS = {"OfflocalError": 2, "report_success": 1, "build_error": 1, "translate": 1}


def collect_source_texts():
    texts = {badge.label for badge in BADGES.values()} | {label for label, _ in PERIODS.values()}
    texts |= set(FIELD_LABELS.values()) | {kind.label for kind in EVENT_KINDS.values()}
    for name in templates.list_templates():
        tree = templates.parse(templates.loader.get_source(templates, name)[0])
        calls = (call for call in tree.find_all(nodes.Call) if getattr(call.node, "name", "") == "_")
        texts |= {call.args[0].value for call in calls if isinstance(call.args[0], nodes.Const)}
    for path in Path(offlocal_console.__file__).parent.rglob("*.py"):
        if path.name not in _TERMINAL_MODULES:
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                texts |= set(_iterate_text_arguments(node))
    return texts


def _iterate_text_arguments(node):
    if not isinstance(node, ast.Call):
        return
    function_name = getattr(node.func, "attr", getattr(node.func, "id", ""))
    for argument in node.args[: _TEXT_ARGUMENT_COUNTS.get(function_name, 0)]:
        branches = [argument.body, argument.orelse] if isinstance(argument, ast.IfExp) else [argument]
        yield from (branch.value for branch in branches if isinstance(branch, ast.Constant))
