"""Import the legacy files and apply config.yaml in one transaction, or preview the result."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.projects.config.adoption import adopt_committed_rules
from offlocal.projects.config.apply import apply_config
from offlocal.projects.config.diff import Change, Snapshot, diff_snapshots
from offlocal.projects.config.legacy.files import LegacyFiles
from offlocal.projects.config.legacy.importer import LegacyImporter
from offlocal.projects.config.parser import Config


@dataclass
class SyncReport:
    """Its field names are the keys of `offlocal init --json`."""

    changes: list[Change] = field(default_factory=list)
    not_imported: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


class _Rollback(Exception):
    pass


def preview_sync(
    context: RequestContext, config: Config | None, legacy_files: LegacyFiles | None
) -> SyncReport:
    """Run `sync_store` and roll it back, so that no lock is held while a person reads the report."""
    report, context = SyncReport(), replace(context, app=context.app.copy_for_preview())
    with suppress(_Rollback), context.transaction() as context:
        report = sync_store(context, config, legacy_files)
        raise _Rollback
    return report


def sync_store(
    context: RequestContext,
    config: Config | None,
    legacy_files: LegacyFiles | None,
    expected_report: SyncReport | None = None,
) -> SyncReport:
    """With `expected_report`, nothing is applied unless the changes equal those in it."""
    report = SyncReport()
    with context.transaction() as context:
        if config:
            adopt_committed_rules(context)
        before = Snapshot.load(context)
        if legacy_files:
            importer = LegacyImporter(context, legacy_files, config)
            report.advice = list(map(context.redact_text, importer.import_records()))
            report.not_imported = list(map(context.redact_text, importer.skipped_records))
        after_import = Snapshot.load(context)
        if config:
            apply_config(context, config)
        # Two diffs show where the config loosens or replaces a record that was just imported.
        report.changes = diff_snapshots(before, after_import) + diff_snapshots(
            after_import, Snapshot.load(context)
        )
        if expected_report and set(expected_report.changes) != set(report.changes):
            raise OfflocalError(
                "The store changed after the changes were listed.", "Run `offlocal init` again."
            )
    return report
