"""Errors that are meant to be read by a person or an agent."""

from collections.abc import Iterable
from difflib import get_close_matches


class OfflocalError(Exception):
    """An error with a known cause. `next_step` says what to do about it."""

    def __init__(self, message: str, next_step: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.message} {self.next_step}" if self.next_step else self.message


class OutOfScope(OfflocalError):
    """The call names something outside the mapped resource. It is answered as `blocked`."""


class MissingCredential(OfflocalError):
    """No credential is set for this provider and account."""


class StoreError(OfflocalError):
    """The store cannot be read or written. Nothing runs that cannot be recorded."""


class ProviderError(OfflocalError):
    """A provider refused a request or did not answer it.

    `retry_after` is the wait in seconds before a retry, or None if a retry cannot succeed.
    `in_doubt` is true if the provider may have applied the request despite the error.
    """

    def __init__(
        self,
        message: str,
        next_step: str | None = None,
        *,
        status: int | None = None,
        retry_after: float | None = None,
        in_doubt: bool = False,
    ) -> None:
        super().__init__(message, next_step)
        self.status = status
        self.retry_after = retry_after
        self.in_doubt = in_doubt


def suggest(word: object, choices: Iterable[str], *, listing: bool = True) -> str:
    """Suggest the closest match in `choices`, or list them when none is close."""
    names = sorted(set(choices))
    names_by_lowercase = {choice.lower(): choice for choice in names}
    if matches := get_close_matches(str(word)[:100].lower(), names_by_lowercase, n=1):
        return f"Did you mean '{names_by_lowercase[matches[0]]}'?"
    if not listing:
        return ""
    return f"Choose from: {', '.join(names[:30])}." if names else "There are none."


def quoted(word: object) -> str:
    """Quote a caller's word for a message, unless it is too long to be a name."""
    text = str(word)
    # The redactor would not recognise a truncated secret, so long text is omitted whole.
    return f"'{text}'" if len(text) <= 200 else f"(text of {len(text)} characters)"
