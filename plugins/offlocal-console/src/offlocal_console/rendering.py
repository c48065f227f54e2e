"""The template environment. It escapes every value, and shows invisible characters as escapes."""

import json
from collections.abc import Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from offlocal.redaction import reveal_controls
from offlocal.services import Installation, PolicyService
from offlocal_console import labels, urls
from offlocal_console.audit_rows import build_audit_row
from offlocal_console.i18n import LANGUAGES


def format_inline(value: object) -> str:
    """One line of text. An empty value is shown as its JSON literal, because it is sent too."""
    match value:
        case Mapping() if value:
            return ", ".join(f"{name}={format_inline(child)}" for name, child in value.items())
        case list() | tuple() if value:
            return ", ".join(map(format_inline, value))
        case str() if value.strip():
            return value
    return json.dumps(value, default=str)


def _finalize_value(value: object) -> object:
    if value is None:
        return ""
    return reveal_controls(value) if isinstance(value, str) and not isinstance(value, Markup) else value


templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=_finalize_value,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters["format_inline"] = format_inline
templates.globals.update(
    version=Installation.version,
    get_field_label=labels.get_field_label,
    get_event_kind=labels.get_event_kind,
    get_approval_badge=labels.get_approval_badge,
    build_audit_row=build_audit_row,
    build_project_path=urls.build_project_path,
    build_environment_path=urls.build_environment_path,
    LANGUAGES=LANGUAGES,
    BADGES=labels.BADGES,
    CAPABILITIES=PolicyService.CAPABILITIES,
    EFFECTS=PolicyService.EFFECTS,
    KINDS=PolicyService.KINDS,
)
