"""Tell an agent that config.yaml differs from the store."""

from dataclasses import replace

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, StoreError
from offlocal.projects.config.adoption import FILE_PRINCIPAL
from offlocal.projects.config.sources import FileVersion, list_file_versions
from offlocal.utils.home import CONFIG_FILE
lazy from offlocal.projects.config.parser import Config
lazy from offlocal.projects.config.sync import preview_sync

_notices: dict[tuple[FileVersion, str | None], str | None] = {}
"""The last result, by the file's version and the store's revision."""


def describe_unapplied_changes(context: RequestContext) -> str | None:
    """A notice if `offlocal init` would change something, or cannot apply the file."""
    version = list_file_versions(context.app.settings)[0]
    if version.signature is None or context.principal.projects is not None:
        return None
    state = context.store.get_state()
    if (key := (version, state.revision if state else None)) not in _notices:
        _notices.clear()
        _notices[key] = _preview_init(replace(context, principal=FILE_PRINCIPAL))
    return _notices.get(key)


def _preview_init(context: RequestContext) -> str | None:
    settings = context.app.settings
    try:
        changes = preview_sync(context, Config.load(settings.home, context.app), None).changes
    except StoreError:
        raise
    except OfflocalError as error:
        return f"{CONFIG_FILE} cannot be applied. {error.message}"
    if not changes:
        return None
    return (
        f"{CONFIG_FILE} has {len(changes)} unapplied change{'s' * (len(changes) > 1)}. "
        "Its stricter rules are in force already. "
        f"For the rest, a person runs `{settings.format_command('init')}`."
    )
