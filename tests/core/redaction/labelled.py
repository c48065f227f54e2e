"""Loads the labelled cases and fills in their placeholders. Run as a module, it prints the scores."""

import json
import random
import re
import string
from functools import partial
from pathlib import Path
from statistics import mean

from offlocal.redaction import Redactor

CASES = Path(__file__).parent / "cases"
ALPHABETS = {
    "alnum": string.ascii_letters + string.digits,
    "hex": "0123456789abcdef",
    "upper": string.ascii_uppercase + string.digits,
    "b64url": string.ascii_letters + string.digits + "_-",
    "digits": string.digits,
}
PLACEHOLDER = re.compile(r"\{\{(alnum|hex|upper|b64url|digits):(\d+)(?:#(\w+))?\}\}")


def expand_placeholders(template, seed=0):
    """The same placeholder and seed always give the same characters."""

    def generate_characters(match):
        return "".join(random.Random(f"{seed}{match[0]}").choices(ALPHABETS[match[1]], k=int(match[2])))

    return PLACEHOLDER.sub(generate_characters, template)


def load_json_cases(name, seed):
    """Yields (text, secrets, preserved_parts) for each case of one file."""
    for index, line in enumerate((CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()):
        case, case_seed = json.loads(line), f"{seed}/{index}"
        secrets, preserved_parts = (
            [expand_placeholders(part, case_seed) for part in case[field]] for field in ("secrets", "keep")
        )
        yield expand_placeholders(case["text"], case_seed), secrets, preserved_parts


def load_marked_cases(name, seed):
    """Each «secret» and its generated parts must be masked, and all other text preserved."""
    for index, line in enumerate((CASES / f"{name}.txt").read_text(encoding="utf-8").splitlines()):
        if line in ("[secret]", "[innocent]"):
            continue
        case_seed = f"{seed}/{index}"
        parts = re.split("[«»]", line.replace("␤", "\n"))
        marked = parts[1::2]
        generated = [match[0] for part in marked for match in PLACEHOLDER.finditer(part) if int(match[2]) > 4]
        secrets, preserved_parts = (
            [expand_placeholders(part, case_seed) for part in group]
            for group in (marked + generated, parts[::2])
        )
        yield expand_placeholders("".join(parts), case_seed), secrets, preserved_parts


LOADERS = {
    "general": partial(load_json_cases, "general"),
    **{path.stem: partial(load_marked_cases, path.stem) for path in sorted(CASES.glob("*.txt"))},
}


def print_scores(seeds=50):
    redactor = Redactor()
    for name, loader in LOADERS.items():
        masked, unchanged_results = [], []
        for text, secrets, preserved_parts in (case for seed in range(seeds) for case in loader(seed)):
            redacted = redactor.text(text)
            if secrets:
                masked.append(not any(secret in redacted for secret in secrets))
            else:
                unchanged_results.append(all(part in redacted for part in preserved_parts))
        print(  # noqa: T201
            f"{name}: {mean(masked):.1%} of {len(masked) // seeds} with secrets masked,"
            f" {mean(unchanged_results):.1%} of {len(unchanged_results) // seeds} innocent unchanged"
        )


if __name__ == "__main__":
    print_scores()
