"""Collect the files of an edge function from the checkout, by following its relative imports."""

import posixpath
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from offlocal.plugin import OfflocalError, OutOfScope, quoted
from offlocal.redaction import is_sensitive_path

FUNCTIONS_DIRECTORY = "supabase/functions"
MAX_SOURCE_BYTES = 5 * 2**20
MAX_FILE_COUNT = 500

_IMPORT_MAP_NAMES = ("deno.json", "deno.jsonc", "import_map.json")
_IMPORT_PATTERN = re.compile(r"""\b(?:from|import)\s{0,20}(?:\(\s{0,20})?["']([^"'\n]{1,500})["']""")
# A pattern, not a JSON parser, because deno.jsonc may have comments and trailing commas.
_LOCAL_ALIAS_PATTERN = re.compile(r'"([^"\n]{1,200})"\s{0,20}:\s{0,20}"(\.\.?/[^"\n]{0,500})"')


@dataclass(frozen=True)
class FunctionSource:
    """Paths are relative to the checkout, with forward slashes."""

    entrypoint: str
    files: Mapping[str, bytes]
    import_map: str | None = None
    static_files: list[str] = field(default_factory=list)
    verify_jwt: bool | None = None


def read_function_source(checkout: Path, slug: str) -> FunctionSource:
    config = _read_function_config(checkout, slug)
    entrypoint = _join_path("supabase", config.get("entrypoint") or f"functions/{slug}/index.ts")
    if not _is_file(checkout, entrypoint):
        raise OfflocalError(
            f"The checkout has no file {quoted(entrypoint)}.",
            f"Check the slug, or set entrypoint under [functions.{slug}] in supabase/config.toml.",
        )
    import_map = _find_import_map(checkout, entrypoint, config)
    files: dict[str, bytes] = {}
    aliases: dict[str, str] = {}
    if import_map:
        for alias, target in _LOCAL_ALIAS_PATTERN.findall(_add_file(checkout, import_map, files)):
            aliases[alias] = posixpath.join(posixpath.dirname(import_map), target)
    pending_paths = [entrypoint]
    while pending_paths:
        # The pattern also matches inside comments, so a missing file is left to Supabase's bundler.
        if (path := pending_paths.pop()) not in files and _is_file(checkout, path):
            specifiers = _IMPORT_PATTERN.findall(_add_file(checkout, path, files))
            pending_paths += filter(None, (_resolve_import(path, name, aliases) for name in specifiers))
    static_files = sorted(
        path.relative_to(checkout).as_posix()
        for pattern in config.get("static_files", [])
        for path in checkout.glob(_require_inside(_join_path("supabase", pattern)))
        if path.is_file()
    )
    for path in static_files:
        _add_file(checkout, path, files)
    return FunctionSource(
        entrypoint, dict(sorted(files.items())), import_map, static_files, config.get("verify_jwt")
    )


def _read_function_config(checkout: Path, slug: str) -> dict[str, Any]:
    try:
        document = tomllib.loads((checkout / "supabase/config.toml").read_text(encoding="utf-8-sig"))
        config = dict(document.get("functions", {}).get(slug, {}))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise OfflocalError(f"Cannot read supabase/config.toml: {error}.", "Correct the file.") from None
    for name, expected_type in {
        "entrypoint": str,
        "import_map": str,
        "static_files": list,
        "verify_jwt": bool,
    }.items():
        if name in config and not isinstance(config[name], expected_type):
            raise OfflocalError(
                f"functions.{slug}.{name} in supabase/config.toml must be a {expected_type.__name__}.",
                "Correct the file.",
            )
    return config


def _find_import_map(checkout: Path, entrypoint: str, config: Mapping[str, Any]) -> str | None:
    if config.get("import_map"):
        return _join_path("supabase", config["import_map"])
    candidates = (
        f"{directory}/{name}"
        for directory in (posixpath.dirname(entrypoint) or ".", FUNCTIONS_DIRECTORY)
        for name in _IMPORT_MAP_NAMES
    )
    return next((path for path in candidates if _is_file(checkout, path)), None)


def _resolve_import(importer: str, specifier: str, aliases: Mapping[str, str]) -> str | None:
    """Return the path of a local module, or None for a URL or a package."""
    if specifier.startswith(("./", "../")):
        return _join_path(posixpath.dirname(importer), specifier)
    matches = [
        alias
        for alias in aliases
        if specifier == alias or (alias.endswith("/") and specifier.startswith(alias))
    ]
    if not matches:
        return None
    alias = max(matches, key=len)
    return posixpath.normpath(aliases[alias] + specifier.removeprefix(alias))


def _join_path(directory: str, path: object) -> str:
    return posixpath.normpath(posixpath.join(directory, str(path).replace("\\", "/")))


def _require_inside(path: str) -> str:
    if Path(path).anchor or path.partition("/")[0] == "..":
        raise OutOfScope(f"{quoted(path)} is outside the checkout.", "Move it into the checkout.")
    return path


def _is_file(checkout: Path, path: str) -> bool:
    return (checkout / _require_inside(path)).is_file()


def _add_file(checkout: Path, path: str, files: dict[str, bytes]) -> str:
    """Read `path` into `files`, and return its text."""
    resolved_path, root = (checkout / _require_inside(path)).resolve(), checkout.resolve()
    if not resolved_path.is_relative_to(root):
        raise OutOfScope(
            f"{quoted(path)} links to a file outside the checkout.", "Move that file into the checkout."
        )
    if is_sensitive_path(path) or is_sensitive_path(resolved_path.relative_to(root).as_posix()):
        raise OfflocalError(
            f"The function uses {quoted(path)}, which may hold credentials, so nothing was uploaded.",
            "Store the values with set_supabase_secret, and read them with Deno.env.get.",
        )
    try:
        with resolved_path.open("rb") as file:
            files[path] = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise OfflocalError(f"Cannot read {quoted(path)}: {error.strerror}.", "Check the file.") from None
    if len(files) > MAX_FILE_COUNT or sum(map(len, files.values())) > MAX_SOURCE_BYTES:
        raise OfflocalError(
            f"The function exceeds {MAX_FILE_COUNT} files or {MAX_SOURCE_BYTES // 2**20} MiB.",
            "Deploy it with the Supabase CLI.",
        )
    return files[path].decode(errors="replace")
