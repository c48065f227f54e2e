"""The JSON Schema of config.yaml."""

import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

ROOT = Path(__file__).parents[4]
SCHEMA_TEXT = (ROOT / "config.schema.json").read_text(encoding="utf-8")
VALIDATOR = Draft202012Validator(json.loads(SCHEMA_TEXT))


def test_the_committed_schema_is_current(machine):
    Draft202012Validator.check_schema(VALIDATOR.schema)
    if machine.run("schema").stdout != SCHEMA_TEXT:
        pytest.fail("config.schema.json is stale. Run: offlocal schema > config.schema.json")


def test_the_examples_match_it():
    texts = [(ROOT / "config.example.yaml").read_text(encoding="utf-8")]
    for path in (ROOT / "docs").rglob("*.md"):
        texts += re.findall(
            r"```yaml\n((?:projects|policy):.*?)```", path.read_text(encoding="utf-8"), re.DOTALL
        )
    assert len(texts) > 1
    for text in texts:
        VALIDATOR.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    "text",
    [
        "polcy: {}",
        "policy: {rules: [{effect: deny}]}",
        "policy: {rules: [{effect: block, match: {enviroment: x}}]}",
        "projects: {a: {environments: {b: {stripe: {mode: real}}}}}",
        "projects: {a: {environments: {b: {supabase: [{ref_id: x}]}}}}",
    ],
)
def test_it_rejects_a_typo(text):
    assert not VALIDATOR.is_valid(yaml.safe_load(text))


def test_init_writes_the_schema_that_its_file_refers_to(machine):
    machine.run("init", "--yes")
    assert "$schema=config.schema.json\n" in (machine.home / "config.yaml").read_text()
    assert (machine.home / "config.schema.json").read_text() == SCHEMA_TEXT
