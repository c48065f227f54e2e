"""Analyse a relevant command with the providers' plugins, and ask the guard."""

from collections.abc import Mapping
from pathlib import Path

from offlocal.plugin import OfflocalError
from offlocal.services.shell import ShellCommand, find_hook_home, load_command_specs, open_shell_service
from offlocal_shell.analysis import CommandAnalyzer
from offlocal_shell.clients import ShellEvent
from offlocal_shell.errors import AnalysisError
from offlocal_shell.interpreter.files import compute_digest
from offlocal_shell.prefilter import names_trigger
from offlocal_shell.triggers import Triggers


def decide_command(
    client: str, event: ShellEvent, triggers: Triggers, environ: Mapping[str, str]
) -> str | None:
    """Return why the command must not run, or None."""
    specs, failed_names = load_command_specs()
    home = find_hook_home(client, [event.directory, *event.session_directories], environ)
    analyzer = CommandAnalyzer(list(specs.values()), triggers)
    if home is None:
        # No policy applies here, but offlocal's own commands can name any home.
        analyzer.analyze_command(event.command, event.directory, environ)
        return _describe_denied_commands(analyzer)
    with open_shell_service(home, client, environ) as service:
        analyzer.list_mappings = service.list_mappings
        analyzer.analyze_command(event.command, event.directory, environ)
        if analyzer.has_undescribed_program and failed_names:
            raise OfflocalError(f"These plugins failed to load: {', '.join(sorted(failed_names))}.")
        if any(names_trigger(text, triggers) for text in analyzer.interpreter.unparsed_texts):
            raise AnalysisError("it, or a script that it runs, has syntax that the hook cannot parse")
        denial_reason = _describe_denied_commands(analyzer)
        # `offlocal doctor` tests the hook with `offlocal hook`, which is no attempt worth recording.
        if not analyzer.effects and analyzer.denied_commands in ([], ["hook"]):
            return denial_reason
        digests = analyzer.interpreter.files.digests
        command = ShellCommand(
            text=event.command,
            directory=str(event.directory),
            effects=analyzer.effects,
            file_digests={_format_path(path, event.directory): digest for path, digest in digests.items()},
            input_digest=compute_digest(analyzer.inputs, analyzer.interpreter.scripts),
            secrets=analyzer.secrets,
            denial_reason=denial_reason,
        )
        return service.authorize_command(command)


def _describe_denied_commands(analyzer: CommandAnalyzer) -> str | None:
    if not analyzer.denied_commands:
        return None
    return (
        f"Only a person may run `offlocal {analyzer.denied_commands[0]}`. Tell them what you need, and wait."
    )


def _format_path(path: Path, directory: Path) -> str:
    return str(path.relative_to(directory) if path.is_relative_to(directory) else path)
