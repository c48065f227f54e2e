"""Write docs/plugin-api.md from the source code: python -m scripts.plugin_reference"""

import ast
import copy
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.util import find_spec, resolve_name
from itertools import pairwise
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs" / "plugin-api.md"
PUBLIC_MODULES = (
    "offlocal.plugin",
    "offlocal.plugin.sandbox",
    "offlocal.sql",
    "offlocal.redaction",
    "offlocal.testing",
)
# Names that a plugin does not import, but that appear in signatures or as fixtures.
_RELATED_NAMES = {
    "offlocal.plugin.http": ("Options",),
    "offlocal.plugin.insights": ("Timestamp",),
    "offlocal.plugin.spec": ("Authorize", "Explain", "Layer"),
    "offlocal.testing.fixtures": ("guarded",),
}
_HOOKS_MODULE = "offlocal.plugin.hookspecs"
_INTRODUCTION = """\
# Plugin API reference

<!-- Written by `python -m scripts.plugin_reference`. -->

This page lists every name that a plugin may import. [Writing a plugin](plugins.md) shows how to use them.
A field with a default is optional.
"""

type Definition = tuple[ast.stmt, str | None]
"""A statement and its docstring."""


def render_page() -> str:
    sections: dict[str, Mapping[str, Sequence[str]]] = {
        f"`{module}`": {module: list_exported_names(module)} for module in PUBLIC_MODULES
    }
    sections["Related names"] = _RELATED_NAMES
    hooks = [name for name in _load_definitions(_HOOKS_MODULE) if name.startswith("offlocal_")]
    sections["Hooks, for a plugin that uses `hookimpl` in place of `Provider`"] = {_HOOKS_MODULE: hooks}
    blocks = [_INTRODUCTION.rstrip()]
    for title, names_by_module in sections.items():
        entries = [(module, name) for module, names in names_by_module.items() for name in names]
        blocks.append(f"## {title}")
        for module, name in entries:
            blocks += [f"### `{name}`", *_render_definition(*_find_definition(module, name))]
    return "\n\n".join(blocks) + "\n"


def list_exported_names(module: str) -> list[str]:
    definitions = _load_definitions(module)
    match definitions.get("__all__"):
        case (ast.Assign(value=names), _):
            return list(ast.literal_eval(names))
    return [
        name
        for name, (node, _) in definitions.items()
        if not name.startswith("_") and not isinstance(node, ast.ImportFrom)
    ]


@cache
def _load_definitions(module: str) -> dict[str, Definition]:
    """Parse the source, because the docstrings of fields and constants do not exist at run time."""
    spec = find_spec(module)
    assert spec and spec.origin
    statements = ast.parse(Path(spec.origin).read_bytes()).body
    for node in statements:
        if isinstance(node, ast.ImportFrom):
            node.module = resolve_name("." * node.level + (node.module or ""), spec.parent)
    return _index_statements(statements)


def _index_statements(statements: list[ast.stmt]) -> dict[str, Definition]:
    definitions: dict[str, Definition] = {}
    for node, next_node in pairwise([*statements, ast.Pass()]):
        match node:
            case ast.ImportFrom(names=aliases):
                definitions |= {alias.name: (node, None) for alias in aliases}
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                definitions[node.name] = node, ast.get_docstring(node)
            case (
                ast.Assign(targets=[ast.Name(name)])
                | ast.AnnAssign(target=ast.Name(name))
                | ast.TypeAlias(name=ast.Name(name))
            ):
                definitions[name] = node, ast.get_docstring(ast.Module([next_node]))
    return definitions


def _find_definition(module: str, name: str) -> Definition:
    node, docstring = _load_definitions(module)[name]
    return _find_definition(str(node.module), name) if isinstance(node, ast.ImportFrom) else (node, docstring)


def _render_definition(node: ast.stmt, docstring: str | None) -> Iterator[str]:
    yield f"```python\n{_format_signature(node)}\n```"
    if docstring:
        yield docstring
    if isinstance(node, ast.ClassDef) and (members := list(_render_members(node))):
        yield "\n".join(members)


def _render_members(class_node: ast.ClassDef) -> Iterator[str]:
    for name, (node, docstring) in _index_statements(class_node.body).items():
        if name == "_":
            yield "- The following fields are keyword-only."
        elif name == "__init__" or not name.startswith(("_", "offlocal_", "pytest_", "model_config")):
            signature = _format_signature(node).replace("\n", " ")
            yield f"- `{signature}`" + (f"<br>{' '.join(docstring.split())}" if docstring else "")


def _format_signature(node: ast.stmt) -> str:
    if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        header = copy.copy(node)
        header.body = [ast.Pass()]
        return ast.unparse(header).removesuffix("pass").strip().removesuffix(":")
    return ast.unparse(node)


if __name__ == "__main__":
    PAGE.write_text(render_page(), encoding="utf-8", newline="\n")
