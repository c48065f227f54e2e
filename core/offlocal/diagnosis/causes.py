"""Select the few lines of a build or crash log that state why it failed."""

import re
from collections.abc import Sequence

from offlocal.diagnosis.lines import (
    Specificity,
    is_advisory,
    is_stack_frame,
    is_success,
    is_warning,
    rate_specificity,
    strip_prefix,
    unpack_json_line,
)
from offlocal.redaction import strip_controls

MAX_CAUSE_LINES = 4
_MAX_SCANNED_LINES = 1000
_ERROR_HINT = re.compile(r"rror|ERR|atal|FATAL|anic|xception|FAIL")
_MESSAGE_FIELD = re.compile(r"\s*\W?(?:message|msg|details?|reason|error)\W?: (?!null|undefined)")
_CONTEXT_DISTANCE = 4
_SOURCE_LOCATION = re.compile(r"\s*(?:--> |╭─\[|file: )?[\w./@\[\]()-]+\.[a-z]{1,6}(?::\d+){0,2}\]?$")
_NESTED_CAUSE = re.compile(r"\s*(?:Caused by|\[cause\]|cause:|Reason:|DETAIL:)", re.IGNORECASE)
_CONTAINER_EVENT = re.compile(r"(?:Starting|Stopping|Exiting build) [Cc]ontainer$")
_BUILD_STEP = re.compile(r"\W*(?:\[(?:[\w.-]+ +)?\d+/\d+\]|Step \d+/\d+ :) (?:RUN|COPY|ADD) ")
_ERROR_COUNT = re.compile(r"\b\d+ (?:\w+ )?errors?\b")
_DIGITS = re.compile(r"\d+")


def find_cause_lines(lines: Sequence[str]) -> list[str]:
    """Return at most `MAX_CAUSE_LINES` of `lines`, the decisive one first. Mask `lines` beforehand.

    `lines` is the whole output in order, of all streams and levels. An item may hold several lines.
    """
    raw_lines = strip_controls("\n".join(lines)).splitlines()
    # Of a long log's beginning, only the lines that may be labelled errors are classified.
    early_lines = list(filter(_ERROR_HINT.search, raw_lines[:-_MAX_SCANNED_LINES]))[:_MAX_SCANNED_LINES]
    raw_lines = [*early_lines, *raw_lines[-_MAX_SCANNED_LINES:]]
    texts = [text for line in raw_lines if (text := unpack_json_line(strip_prefix(line))[1]).strip()]
    ratings = _rate_lines(texts)
    candidates = _list_candidates(texts, ratings)
    if candidates:
        first = candidates[0]
        indexes = [first, *_list_detail_indexes(texts, ratings, first)]
        indexes += [index for index in reversed(candidates) if _NESTED_CAUSE.match(texts[index])][:1]
        for index in candidates[1:]:
            indexes += [index, *_list_detail_indexes(texts, ratings, index)[:1]]
    else:
        indexes = _list_last_output_indexes(texts, ratings)
    # A container build reached its last step, so an unlabelled error of an earlier step did not stop it.
    last_step = max((index for index, text in enumerate(texts) if _BUILD_STEP.match(text)), default=-1)
    if candidates and all(
        index < last_step and ratings[index] < Specificity.EXPLICIT for index in candidates
    ):
        start = last_step + 1
        step_indexes = _list_last_output_indexes(texts[start:], ratings[start:])
        indexes[:0] = [start + index for index in step_indexes[:2] if not ratings[start + index]]
    distinct: dict[str, str] = {}
    for index in indexes:
        distinct.setdefault(_DIGITS.sub("", texts[index]).strip(), texts[index].strip())
    return list(distinct.values())[:MAX_CAUSE_LINES]


def _rate_lines(texts: Sequence[str]) -> list[Specificity]:
    ratings, is_in_traceback, traceback_indent = [], False, 0
    for text in texts:
        indent = len(text) - len(text.lstrip())
        if text.lstrip().startswith("Traceback (most recent"):
            rating, is_in_traceback, traceback_indent = Specificity.NONE, True, indent
        elif is_in_traceback:
            # A Python traceback ends with its exception, which is its first line that is not indented.
            is_in_traceback = indent > traceback_indent or is_stack_frame(text)
            rating = Specificity.NONE if is_in_traceback else Specificity.EXPLICIT
        else:
            rating = _rate_line(text)
        ratings.append(rating)
    return ratings


def _rate_line(text: str) -> Specificity:
    rating = rate_specificity(text)
    if not rating or is_stack_frame(text) or is_warning(text) or text.lstrip()[0] in "✓✔√":
        return Specificity.NONE
    return Specificity.NONE if rating == Specificity.IMPLIED and is_advisory(text) else rating


def _list_candidates(texts: Sequence[str], ratings: Sequence[Specificity]) -> list[int]:
    """Indexes of the specific errors, the most probable cause first."""
    indexes = [index for index, rating in enumerate(ratings) if rating >= Specificity.IMPLIED]
    if not indexes:
        return []
    # An error before a step that succeeded did not stop the run.
    last_success = next(
        (
            index
            for index in range(indexes[-1], indexes[0], -1)
            if not ratings[index] and is_success(texts[index])
        ),
        -1,
    )
    ranked = sorted(indexes, key=lambda index: (index < last_success, -ratings[index], index))
    # The last error is often the one that ended the run, so a long series must not displace it.
    last = max(index for index in ranked if ratings[index] == ratings[ranked[0]])
    nearby = [index for index in ranked if index > last_success or ratings[index] > ratings[ranked[0]]]
    return list(dict.fromkeys([*nearby[:2], last, *nearby[2:20]]))


def _list_detail_indexes(texts: Sequence[str], ratings: Sequence[Specificity], index: int) -> list[int]:
    """The lines that complete the error at `index`: its continuation, then its source location."""
    following = [
        other
        for other in range(index + 1, min(index + 1 + _CONTEXT_DISTANCE, len(texts)))
        if not is_stack_frame(texts[other]) and ratings[other] != Specificity.GENERIC
    ]
    text = texts[index]
    if text.endswith(("{", "[")):
        fields = range(index + 1, min(index + 12, len(texts)))
        details = [other for other in fields if _MESSAGE_FIELD.match(texts[other])][:2] or following[:2]
    elif text.endswith(":") or len(text.split()) <= 3 or _ERROR_COUNT.search(text):
        details = following[:2]
    else:
        details = [
            other
            for other in following[:1]
            if other == index + 1 and (ratings[other] or texts[other].startswith((" ", "\t")))
        ]
    # A message that says no more than which step failed is explained below its source excerpt.
    if index + 1 < len(texts) and is_stack_frame(texts[index + 1]) and "|" in texts[index + 1]:
        below = range(index + 1, min(index + 12, len(texts)))
        details += [other for other in below if not is_stack_frame(texts[other]) and not ratings[other]][:1]
    neighbours = [other for other in (index - 1, index + 1) if 0 <= other < len(texts)]
    return (
        details
        + [other for other in neighbours if len(texts[other]) < 200 and _SOURCE_LOCATION.match(texts[other])][
            :1
        ]
    )


def _list_last_output_indexes(texts: Sequence[str], ratings: Sequence[Specificity]) -> list[int]:
    """With no recognisable error, the cause is next to the first report of failure, or at the end."""
    end = next((index for index, rating in enumerate(ratings) if rating), len(texts))

    def list_informative(indexes: range) -> list[int]:
        return [
            index
            for index in indexes[:40]
            if not (ratings[index] or is_stack_frame(texts[index]) or is_advisory(texts[index]))
            and not _CONTAINER_EVENT.match(texts[index])
        ]

    before, after = list_informative(range(end - 1, -1, -1)), list_informative(range(end, len(texts)))
    return [*after[:2], *before[:MAX_CAUSE_LINES]] or list(range(end, len(texts)))[:1]
