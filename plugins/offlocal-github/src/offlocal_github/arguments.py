"""Types for the arguments that GitHub's actions share."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

_INVALID_REF_PATTERN = re.compile(r"[\x00-\x20\x7f?*\[\\]|\.\.|//|^[./]|[./]$")


def validate_ref(ref: str) -> str:
    if ":" in ref:
        raise ValueError("owner:branch names another repository; give a branch, tag or commit of this one")
    if not ref or _INVALID_REF_PATTERN.search(ref):
        raise ValueError("expected one branch, tag or commit")
    return ref


def _normalize_path(path: str) -> str:
    """Strip `./` and outer slashes. The HTTP client rejects `..` segments."""
    return "" if path == "." else path.removeprefix("./").strip("/")


Ref = Annotated[str, Field(max_length=255), AfterValidator(validate_ref)]
RepoPath = Annotated[str, Field(max_length=4096), AfterValidator(_normalize_path)]
Number = Annotated[int, Field(ge=1)]
Title = Annotated[str, Field(min_length=1, max_length=256)]
State = Literal["open", "closed", "all"]
