import pytest

from offlocal.redaction import MASK, Redactor, find_secrets
from tests.core.redaction.labelled import LOADERS, load_json_cases

SEEDS = range(10)
# Classifying these correctly would need provider-specific rules.
KNOWN_FAILURES = (
    *("x-honeycomb-team:", "gpg: Signature made", "GPG_KEY=", "consumer key=", "Creating build cache"),
    *('{"authorization":"iauth_', '{"SecretString"'),
)
REDACTOR = Redactor()
ENTRY_POINTS = {
    "text": REDACTOR.text,
    "lines": lambda text: "\n".join(REDACTOR.lines(text.split("\n"))),
    "data": lambda text: REDACTOR.data([{"message": text}, {"message": "ready"}], strip_invisible=True)[0][
        "message"
    ],
}


def load_cases(name):
    return [case for seed in SEEDS for case in LOADERS[name](seed)]


def matches_labels(redacted, secrets, preserved_parts):
    return not any(secret in redacted for secret in secrets) and all(
        part in redacted for part in preserved_parts
    )


@pytest.mark.parametrize("name", LOADERS)
@pytest.mark.parametrize("has_secrets", [True, False])
def test_labelled_cases_match_their_labels(name, has_secrets):
    selected_cases = [case for case in load_cases(name) if bool(case[1]) == has_secrets]
    failed_texts = [
        text
        for text, secrets, preserved_parts in selected_cases
        if not matches_labels(REDACTOR.text(text), secrets, preserved_parts)
    ]
    assert len(failed_texts) <= 0.02 * len(selected_cases)
    # Random characters occasionally resemble words. No case may fail under two seeds.
    unexpected_failures = [text[:12] for text in failed_texts if not text.startswith(KNOWN_FAILURES)]
    assert len(set(unexpected_failures)) == len(unexpected_failures) <= 2, failed_texts


@pytest.mark.parametrize("name", LOADERS)
def test_entry_points_agree_and_are_idempotent(name):
    for text, _, _ in LOADERS[name](0):
        redacted = REDACTOR.text(text)
        for redact in ENTRY_POINTS.values():
            assert redact(text) == redact(redacted) == redacted
        assert REDACTOR.text(REDACTOR.mask(text)) == redacted
        assert bool(find_secrets(text)) == (MASK in redacted)


def test_secrets_are_found_in_one_long_log():
    all_cases = list(load_json_cases("general", 0))
    lines = REDACTOR.lines([text for text, _, _ in all_cases])
    assert [
        line for line, (_, *labels) in zip(lines, all_cases, strict=True) if not matches_labels(line, *labels)
    ] == []
