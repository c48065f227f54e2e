"""Write a new plugin's package from the files in `template/`."""

import re
import shutil
from pathlib import Path
from string import Template

from offlocal.errors import OfflocalError, quoted

_TEMPLATE = Path(__file__).with_name("template")
_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")
# With `create_` and `_note` around it, a name must still fit a tool's 40 characters.
_MAX_NAME_LENGTH = 24


def normalize_provider_name(text: str) -> str:
    name = text.strip().lower().replace("-", "_").removeprefix("offlocal_")
    if len(name) > _MAX_NAME_LENGTH or not _NAME.fullmatch(name):
        raise OfflocalError(
            f"{quoted(text)} cannot be a provider's name.",
            f"Start with a letter; use at most {_MAX_NAME_LENGTH} letters, digits and hyphens, as in fly-io.",
        )
    return name


def write_plugin(name: str, parent: Path) -> Path:
    """Create `offlocal-NAME` in `parent`. Nothing that exists is touched."""
    substitutions = {
        "name": name,
        "NAME": name.upper(),
        "Name": name.title().replace("_", ""),
        "title": name.title().replace("_", " "),
        "distribution": f"offlocal-{name.replace('_', '-')}",
    }
    renamed = {"package": f"offlocal_{name}", "provider": name, "gitignore": ".gitignore"}
    root = parent / substitutions["distribution"]
    try:
        root.mkdir(parents=True)
    except OSError as error:
        raise OfflocalError(
            f"Cannot create {root}: {error.strerror}.",
            "Choose another name, or another directory with --into.",
        ) from None
    try:
        for source in _TEMPLATE.rglob("*.tmpl"):
            parts = source.relative_to(_TEMPLATE).with_suffix("").parts
            target = root.joinpath(*(renamed.get(part, part.replace("NAME", name)) for part in parts))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(
                Template(source.read_text(encoding="utf-8")).substitute(substitutions).encode()
            )
    except OSError as error:
        shutil.rmtree(root, ignore_errors=True)
        raise OfflocalError(
            f"Cannot write {root}: {error.strerror}.", "Check the disk and try again."
        ) from None
    return root
