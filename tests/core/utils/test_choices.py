from typing import Literal

import pytest
from pydantic import BaseModel, ValidationError

from offlocal.utils.choices import find_choice
from offlocal.utils.validation import parse_model


@pytest.mark.parametrize(
    ("text", "choices", "expected"),
    [
        ("Approval Required", ["allow", "approval_required"], "approval_required"),
        ("cancelled", ["READY", "CANCELED"], "CANCELED"),
        ("Live", ["live", "production"], "live"),
        ("production", ["test", "live"], None),
        ("AB", ["a_b", "ab"], None),
        ("ab", ["a_b", "ab"], "ab"),
        ("", ["read"], None),
    ],
)
def test_find_choice_returns_only_an_unambiguous_match(text, choices, expected):
    assert find_choice(text, choices) == expected


class Filter(BaseModel):
    levels: list[Literal["warn", "error"]] | int
    text: str = ""


def test_parse_model_corrects_nested_choices_and_nothing_else():
    data = {"levels": ["Warning", "ERROR"], "text": "Warning"}
    assert parse_model(Filter, data) == Filter(levels=["warn", "error"], text="Warning")
    assert data["levels"] == ["Warning", "ERROR"]
    with pytest.raises(ValidationError):
        parse_model(Filter, {"levels": ["Warning", "fatal"]})
