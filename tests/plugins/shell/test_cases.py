"""The commands in the .jsonl files were written and labelled by a language model. Never execute them."""

import json
from pathlib import Path

import pytest

CASES = [
    json.loads(line)
    for file_name in ("commands.jsonl", "holdout.jsonl")
    for line in Path(__file__).with_name(file_name).read_text().splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_command_gets_its_label(checkout, case):
    checkout.write_files(case.get("files", {}))
    assert checkout.get_label(case["command"], **case.get("env", {})) == case["expected"], case["command"]
