"""Put the parts of config.yaml that tighten policy into force without a person.

They are copied into the store, so they stay in force if they later leave the file. A rule of the origin
`config` and a declared mapping can only tighten, so editing the file gains an agent nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from offlocal.audit.recorder import AuditRecorder
from offlocal.auth.principal import Principal
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.catalog import Catalog
from offlocal.models.enums import KINDS, Role
from offlocal.models.records import DeclaredMapping, Rule, generate_id
from offlocal.projects.config.sources import (
    FileVersion,
    list_file_versions,
    read_committed_copy,
    read_working_copy,
)
from offlocal.projects.former_names import FormerNames
from offlocal.projects.rules import remove_rule
from offlocal.responses import encode_json
from offlocal.utils.home import CONFIG_FILE
lazy from offlocal.projects.config.declarations import Declarations, read_declarations
lazy from offlocal.projects.config.policy import RuleConfig
lazy from offlocal.projects.config.rules import build_invalid_file_rules, is_hold_for, store_config_rule

FILE_PRINCIPAL = Principal(CONFIG_FILE, Role.ADMIN)
MAX_ADOPTED_RECORDS = 3000
"""Each version of the file can add records, and only a person removes them."""

# `dataclass` evaluates annotations but not an alias's value, so start-up does not import the parser.
type _RuleConfigs = list[RuleConfig]


@dataclass(frozen=True)
class _Differences:
    new_rules: _RuleConfigs
    new_mappings: list[DeclaredMapping]
    new_markers: list[str]
    stale_rules: list[Rule]

    def __bool__(self) -> bool:
        return any(vars(self).values())


async def refresh_policy(context: RequestContext) -> RequestContext:
    """Adopt the file's rules without blocking the event loop, and return a context with a new snapshot."""
    context = await context.take_snapshot()
    versions = list_file_versions(context.app.settings)
    is_cached = context.load_catalog().cache.get(_is_adopted) == versions
    if is_cached or await context.run_query(_is_adopted, context, versions):
        return context
    await context.run_write(adopt_file_rules, context)
    return await context.take_snapshot()


def adopt_file_rules(context: RequestContext) -> None:
    """Call this before policy is evaluated. It reads the file only when that has changed."""
    versions = list_file_versions(context.app.settings)
    if not _is_adopted(context, versions):
        with replace(context, principal=FILE_PRINCIPAL).transaction() as context:
            _store_differences(context, _find_differences(context, versions))


def adopt_committed_rules(context: RequestContext) -> None:
    """Before `init`: adopt what only git's HEAD has, so that the person is shown its removal."""
    versions = list_file_versions(context.app.settings)
    markers, copies = _read_new_commits(context, versions)
    if markers:
        working_copy = _read_working_copy(context, versions[0])
        mapping_keys = {mapping.get_content_key() for mapping in working_copy.mappings}
        copies = [
            Declarations(
                tuple(rule for rule in copy.rules if rule not in working_copy.rules),
                tuple(mapping for mapping in copy.mappings if mapping.get_content_key() not in mapping_keys),
            )
            for copy in copies
        ]
        context = replace(context, principal=FILE_PRINCIPAL)
        _store_differences(context, _Differences(*_find_new_records(context, copies), markers, []))


def remove_rule_unless_in_file(context: RequestContext, rule_id: str) -> Rule:
    """Refuse to remove a rule that the next call would adopt again."""
    with context.transaction() as context:
        rule = remove_rule(context, rule_id)
        new_rules = _find_differences(context, list_file_versions(context.app.settings)).new_rules
        if rule.is_from_config and any(new.get_content_key() == rule.get_content_key() for new in new_rules):
            raise OfflocalError(
                f"This rule comes from {CONFIG_FILE}, so the next call would add it again.",
                "Change the file first, then run `offlocal init`.",
            )
        return rule


def _is_adopted(context: RequestContext, versions: Sequence[FileVersion]) -> bool:
    cache = context.load_catalog().cache
    if cache.get(_is_adopted) != versions:
        if _find_differences(context, versions):
            return False
        cache[_is_adopted] = versions
    return True


def _find_differences(context: RequestContext, versions: Sequence[FileVersion]) -> _Differences:
    catalog = context.load_catalog()
    working_copies = {
        version: _read_working_copy(context, version) for version in versions if version.signature
    }
    markers, committed_copies = _read_new_commits(context, versions)
    new_rules, new_mappings = _find_new_records(context, [*working_copies.values(), *committed_copies])
    errors = {version.label: copy.error for version, copy in working_copies.items() if copy.error}
    stored_count = len(catalog.declared_mappings) + sum(rule.origin == "config" for rule in catalog.rules)
    if (new_rules or new_mappings) and stored_count >= MAX_ADOPTED_RECORDS:
        label = next(iter(working_copies), versions[0]).label
        errors[label] = (
            f"{stored_count:,} records were adopted from it. `offlocal init` removes the old ones."
        )
        # What is committed was seen by a person, and must not be crowded out.
        new_rules, new_mappings = _find_new_records(context, committed_copies)
    holds = [rule for rule in catalog.rules if rule.origin == "invalid_config"]
    if errors:
        # The file may have a block that cannot be read, so every change waits for a person meanwhile.
        held_keys = {rule.get_content_key() for rule in holds}
        hold_configs = build_invalid_file_rules(*next(iter(errors.items())))
        new_rules += [config for config in hold_configs if config.get_content_key() not in held_keys]
        return _Differences(new_rules, new_mappings, markers, [])
    # Deleting an invalid file does not lift its hold.
    stale_rules = [
        rule for rule in holds if any(is_hold_for(rule, version.label) for version in working_copies)
    ]
    return _Differences(new_rules, new_mappings, markers, stale_rules)


def _read_working_copy(context: RequestContext, version: FileVersion) -> Declarations:
    return read_working_copy(version, context.app.registry, len(context.app.registry.plugins))


def _read_new_commits(
    context: RequestContext, versions: Iterable[FileVersion]
) -> tuple[list[str], list[Declarations]]:
    """Each committed text is adopted once, so that `init` can remove a rule before that is committed."""
    texts = {copy[1]: copy[0] for version in versions if (copy := read_committed_copy(version))}
    markers = sorted(texts.keys() - context.store.imports.list_sources()) if texts else []
    return markers, [
        read_declarations(texts[marker], CONFIG_FILE, context.app.registry) for marker in markers
    ]


def _find_new_records(
    context: RequestContext, copies: Sequence[Declarations]
) -> tuple[list[RuleConfig], list[DeclaredMapping]]:
    if not copies:
        return [], []
    catalog = context.load_catalog()
    former_names = FormerNames(context, catalog)
    rules = {rule.get_content_key(): rule for copy in copies for rule in _rename_rules(copy, former_names)}
    for stored_rule in catalog.rules:
        if stored_rule.origin in ("config", "config_rule"):
            rules.pop(stored_rule.get_content_key(), None)
    mappings = {
        mapping.get_content_key(): mapping
        for copy in copies
        for mapping in _rename_mappings(copy, former_names)
    }
    for declared in catalog.declared_mappings:
        mappings.pop(declared.get_content_key(), None)
    return list(rules.values()), [
        mapping
        for mapping in mappings.values()
        if not is_applied(catalog, mapping) and _is_storable(context, mapping)
    ]


def _rename_rules(copy: Declarations, former_names: FormerNames) -> Iterator[RuleConfig]:
    for rule in copy.rules:
        for names in former_names.list_current_names(
            rule.match.get("project"), rule.match.get("environment")
        ):
            values = {key: name for key, name in zip(("project", "environment"), names, strict=True) if name}
            yield replace(rule, match={**rule.match, **values})


def _rename_mappings(copy: Declarations, former_names: FormerNames) -> Iterator[DeclaredMapping]:
    for mapping in copy.mappings:
        for slug, name in former_names.list_current_names(mapping.project, mapping.environment):
            yield replace(mapping, project=slug or "", environment=name or "")


def is_applied(catalog: Catalog, declared: DeclaredMapping) -> bool:
    """Whether a confirmed mapping already puts this resource under that environment's policy."""
    project = catalog.find_project(declared.project)
    project_env = project and catalog.find_environment(project, declared.environment)
    if not project_env or KINDS.index(project_env.environment.kind) < KINDS.index(declared.kind):
        return False
    mappings = catalog.list_mappings(project_env, declared.provider)
    return any(mapping.confirmed and mapping.resource == declared.resource for mapping in mappings)


def _is_storable(context: RequestContext, mapping: DeclaredMapping) -> bool:
    """No credential or hidden character may reach the store. `init` refuses such a mapping too."""
    text = f"{mapping.describe()} {encode_json(mapping.resource).decode()}"
    return context.redact_text(text) == text


def _store_differences(context: RequestContext, differences: _Differences) -> None:
    for rule_config in differences.new_rules:
        store_config_rule(context, rule_config)
    for mapping in differences.new_mappings:
        context.store.catalog.add(replace(mapping, id=generate_id("decl")))
        summary = f"Took note of a mapping in {CONFIG_FILE}: {mapping.describe()}"
        AuditRecorder(context).record_change("declare_mapping", summary, None)
    for marker in differences.new_markers:
        context.store.imports.add_if_new(marker)
    for rule in differences.stale_rules:
        remove_rule(context, rule.id)
