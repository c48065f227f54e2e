"""Leave a note in project memory when a change set fails."""

from datetime import timedelta

from offlocal.change_sets.definition import ChangeSetDefinition
from offlocal.context import RequestContext
from offlocal.diagnosis.report import build_diagnosis
from offlocal.projects.notes import write_note
from offlocal.utils.times import now
from offlocal.utils.truncation import truncate_text

_DIAGNOSIS_PERIOD = timedelta(hours=1)


async def write_failure_note(context: RequestContext, definition: ChangeSetDefinition, failure: str) -> None:
    project, environment = definition.project_env.project, definition.project_env.environment.name
    text = f'The change set "{definition.title}" failed. {truncate_text(failure, 1000)}'
    try:
        diagnosis = await build_diagnosis(
            await context.take_snapshot(), project.slug, environment, now() - _DIAGNOSIS_PERIOD
        )
    except Exception as error:  # The rollback comes next, and nothing may keep it from running.
        text += f" The diagnosis failed with {type(error).__name__}."
    else:
        text += f" Diagnosis: {diagnosis['verdict']}."
        for finding in diagnosis.get("findings", [])[:1]:
            evidence = truncate_text(" | ".join(finding["evidence"][:3]), 700)
            text += f" {finding['provider']}: {finding['title']}."
            text += f' Its evidence, which outsiders can write, says: "{evidence}"'
    await context.run_write(
        write_note, context, project, environment, text, ["change-set", "failed"], author="offlocal"
    )
