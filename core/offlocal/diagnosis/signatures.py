"""Well-known failures, from signatures.toml. They explain a line that the general methods selected."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from offlocal.diagnosis.lines import MAX_SCANNED_LENGTH


@dataclass(frozen=True, kw_only=True)
class Signature:
    name: str
    pattern: re.Pattern[str]
    title: str
    fix: str
    next_tool: str
    is_symptom: bool = False
    """Something else often causes it, so it does not outrank other errors."""
    is_never_routine: bool = False
    """It is a fault even if it has occurred at the same rate all day."""
    needs_failure: bool = False
    """Healthy apps print it too, so it only explains a failure that other evidence shows."""


@cache
def load_signatures() -> list[Signature]:
    entries = tomllib.loads(files("offlocal.diagnosis").joinpath("signatures.toml").read_text("utf-8"))
    return [
        Signature(name=name, pattern=re.compile("|".join(fields.pop("patterns"))), **fields)
        for name, fields in entries.items()
    ]


def find_signature(lines: Iterable[str]) -> Signature | None:
    """The first signature of the first of `lines` that has one. A symptom's signature comes last."""
    matches = [
        signature
        for line in lines
        for signature in load_signatures()
        if signature.pattern.search(line[:MAX_SCANNED_LENGTH].lower())
    ]
    return min(matches, key=lambda signature: signature.is_symptom, default=None)
