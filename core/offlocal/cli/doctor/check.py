"""The result of one check."""

from dataclasses import dataclass
from typing import Literal, Self

from offlocal.errors import OfflocalError


@dataclass(frozen=True)
class Check:
    status: Literal["ok", "skipped", "warn", "error"]
    subject: str
    detail: str
    fix: str | None = None

    @classmethod
    def from_error(cls, subject: str, error: OfflocalError) -> Self:
        return cls("error", subject, error.message, error.next_step)
