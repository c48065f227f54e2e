"""Load the model-labelled SQL cases."""

import json
from pathlib import Path

CASES = Path(__file__).parent / "cases"


def load_cases(dialect):
    """Return (heading, sql) for each ad hoc query. The heading's first word is the label."""
    file_stems = [dialect, "everyday", "reports"] if dialect == "postgres" else [dialect]
    cases = [case for stem in file_stems for case in read_case_file(f"{stem}.txt")]
    if dialect == "postgres":
        cases += [(case["label"], case["sql"]) for case in map(json.loads, _read_lines("labelled.jsonl"))]
    return cases


def read_case_file(file_name):
    cases = []
    for line in _read_lines(file_name):
        if line.startswith("["):
            heading = line.strip("[]")
        else:
            cases.append((heading, line.replace("␤", "\n")))
    return cases


def _read_lines(file_name):
    return (CASES / file_name).read_text(encoding="utf-8").splitlines()
