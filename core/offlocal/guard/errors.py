"""Turn an exception into a masked result."""

from contextlib import suppress
from pathlib import Path
from traceback import extract_tb, format_exception

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, OutOfScope
from offlocal.guard.request import CallResult
from offlocal.guard.stages import AuthorizedCall, ResolvedCall
from offlocal.models.enums import Effect
from offlocal.redaction import Redactor
from offlocal.utils.files import write_atomically
from offlocal.utils.home import create_home
from offlocal.utils.times import iso, now
from offlocal.utils.truncation import truncate_text

TRACEBACK_FILE = "last-error.log"
_MAX_MESSAGE_LENGTH = 1500
_MAX_TRACEBACK_LENGTH = 100_000


def build_error_result(call: ResolvedCall, error: Exception) -> CallResult:
    return map_exception(call.context, error, call.redactor, call.target.plugin.name, call.decision.effect)


def build_cancelled_result(call: ResolvedCall) -> CallResult:
    if isinstance(call, AuthorizedCall) and call.intent:
        message = "The call was interrupted while it made its change."
        return CallResult(status="unknown", effect=call.decision.effect, executed=None, message=message)
    return CallResult(status="error", effect=call.decision.effect, message="The call was cancelled.")


def map_exception(
    context: RequestContext,
    error: Exception,
    redactor: Redactor,
    provider: str | None = None,
    effect: Effect | None = None,
) -> CallResult:
    """The result of a call that changed nothing. `provider` names the plugin that was running."""
    is_refusal = isinstance(error, OutOfScope)
    if not isinstance(error, OfflocalError):
        error = _describe_unexpected_error(context, error, redactor, provider)
    return CallResult(
        status="blocked" if is_refusal else "error",
        effect="block" if is_refusal else effect,
        message=truncate_text(redactor.text(error.message), _MAX_MESSAGE_LENGTH),
        next_step=error.next_step and truncate_text(redactor.text(error.next_step), _MAX_MESSAGE_LENGTH),
    )


def _describe_unexpected_error(
    context: RequestContext, error: Exception, redactor: Redactor, provider: str | None
) -> OfflocalError:
    # The exception's text may quote a provider's data, so the agent gets only its type and location.
    frame = extract_tb(error.__traceback__)[-1]
    cause = f"an unhandled {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    if provider:
        message = (
            f"The {provider} plugin raised {cause}: it has a bug, or got a response that it does not handle."
        )
    else:
        message = f"offlocal raised {cause}, which is a bug."
    next_step = f"Report it to the authors of {'the plugin' if provider else 'offlocal'}."
    settings = context.app.settings
    traceback = truncate_text(redactor.text("".join(format_exception(error))), _MAX_TRACEBACK_LENGTH)
    with suppress(OfflocalError, OSError):
        create_home(settings.home)
        write_atomically(
            path := settings.data_directory / TRACEBACK_FILE, f"{iso(now())}\n{traceback}".encode()
        )
        next_step += f" The masked traceback is in {path}."
    return OfflocalError(message, next_step)
