"""The hook's own failures."""

lazy from offlocal.redaction import Redactor

_MAX_CAUSE_LENGTH = 300


class AnalysisError(Exception):
    """The command cannot be analysed. The message says why, and starts with "it"."""


def describe_failure(error: Exception) -> str:
    if isinstance(error, AnalysisError):
        cause, next_step = str(error), "Split it into simpler commands."
    else:
        cause, next_step = f"{type(error).__name__}: {error}", "Ask a person to run `offlocal doctor`."
    cause = Redactor().text(cause)[:_MAX_CAUSE_LENGTH].rstrip(".")
    return f"offlocal stopped this provider command because it could not be checked: {cause}. {next_step}"
