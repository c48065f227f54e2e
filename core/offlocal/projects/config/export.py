"""Write the store's rules into config.yaml."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from offlocal.audit.recorder import AuditRecorder
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.records import LOCAL, Rule
from offlocal.projects.config.document import Document, normalize_spaces
from offlocal.projects.config.editing import append_items
from offlocal.projects.config.parser import MAX_BYTES, Config, read_config_text
from offlocal.projects.config.policy import DEFAULT_PRIORITY
from offlocal.projects.rules import list_active_rules
from offlocal.responses.views import present
from offlocal.utils.files import write_atomically
from offlocal.utils.home import CONFIG_FILE, create_home

_EMPTY_CONFIG = "policy:\n"


def export_rules(context: RequestContext, *, dry_run: bool) -> tuple[list[Rule], list[str]]:
    """Append the rules that the file lacks. Returns them, and warnings for the person."""
    context.principal.require_admin()
    context.principal.require_all_projects()
    path = context.app.settings.home / CONFIG_FILE
    text, encoding = read_config_text(path) if path.exists() else (_EMPTY_CONFIG, "utf-8")
    if Document(text, str(path)).data is None:
        text = f"{text}\n{_EMPTY_CONFIG}".lstrip()
    config = Config(text, str(path), context.app)
    # An unlock and the hold for an invalid file belong to this store alone.
    stored_rules = [
        rule for rule in list_active_rules(context) if rule.origin not in ("unlock", "invalid_config")
    ]
    file_keys = {rule.get_content_key() for rule in config.rules}
    rules = list(
        {key: rule for rule in stored_rules if (key := rule.get_content_key()) not in file_keys}.values()
    )
    if not rules:
        return [], []
    data = _append_rules(context, path, text, config, rules).encode(encoding)
    if len(data) > MAX_BYTES:
        raise OfflocalError(f"{path} would be larger than {MAX_BYTES:,} bytes.", "Remove some rules first.")
    if not dry_run:
        if not path.parent.exists():
            create_home(path.parent)
        with context.transaction() as context:
            # From now on the file owns them, so that removing one there and running `init` removes it.
            for rule in rules:
                if not rule.is_from_config:
                    context.store.catalog.update(
                        rule, origin="config" if rule.effect == "block" else "config_rule"
                    )
            summary = f"Exported to {CONFIG_FILE}: {', '.join(rule.id for rule in rules)}"
            AuditRecorder(context).record_change("export_policy", summary, None)
            write_atomically(path, data)
    return rules, _list_warnings(config, rules)


def _append_rules(context: RequestContext, path: Path, text: str, config: Config, rules: list[Rule]) -> str:
    expected_keys = [rule.get_content_key() for rule in config.rules]
    expected_keys += [rule.get_content_key() for rule in rules]
    with suppress(yaml.YAMLError):
        new_text = append_items(
            normalize_spaces(text), ("policy", "rules"), list(map(_serialize_rule, rules))
        )
        new_config = Config(new_text, f"{path} with the new rules", context.app)
        has_same_sections = _get_other_sections(new_config) == _get_other_sections(config)
        if has_same_sections and [rule.get_content_key() for rule in new_config.rules] == expected_keys:
            return new_text
    raise OfflocalError(
        f"The rules cannot be added to {path} without changing the rest of it.",
        "Write `policy.rules` as a plain list, without YAML aliases, and try again.",
    )


def _get_other_sections(config: Config) -> dict[str, Any]:
    return {key: value for key, value in (config.document.data or {}).items() if key != "policy"}


def _serialize_rule(rule: Rule) -> dict[str, Any]:
    return present(
        effect=rule.effect,
        match=dict(rule.match),
        when=rule.condition,
        priority=None if rule.priority == DEFAULT_PRIORITY else rule.priority,
        description=rule.description,
        expires_at=rule.expires_at,
    )


def _list_warnings(config: Config, rules: list[Rule]) -> list[str]:
    slugs = {rule.match["project"] for rule in rules if "project" in rule.match}
    return [
        f"{CONFIG_FILE} does not define the project {slug}. Add it, or `offlocal init` fails in a new clone."
        for slug in sorted(slugs - {LOCAL.project.slug, *(project.slug for project in config.projects)})
    ]
