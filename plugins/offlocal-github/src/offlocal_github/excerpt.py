"""Find the part of an Actions log that explains a failure."""

import re
from collections.abc import Iterator

from offlocal.plugin import LogLine, json_bytes

ERROR_MARKER = "##[error]"
_STEP_MARKER = "##[group]Run "
_MARKER = re.compile(r"^##\[\w+\]")
_TIMESTAMP = re.compile(r"^\ufeff?(?:\d{4}-\d\d-\d\dT[\d:.]{8,20}Z ?)?", re.MULTILINE)
_ERROR_PATTERN = re.compile(
    r"(?i:\b(?:error|fatal|panic|traceback)\b)|\bFAIL|[a-z](?:Error|Exception)\b|ERR!|[✖✕●]"
)
_MAX_LINE_LENGTH = 400
_GAP_MARKER_BYTES = 30


def split_log_lines(log: str) -> list[str]:
    """Split `log` and strip timestamps, which would hide a multiline secret from the redactor."""
    return _TIMESTAMP.sub("", log).replace("\r\n", "\n").rstrip("\n").split("\n")


def parse_failed_steps(log: str) -> list[LogLine]:
    """Return the output of the steps that failed, or of the whole job if the log marks no error."""
    lines = split_log_lines(log)
    output: list[str] = []
    for start_index, end_index in _find_failed_steps(lines) or [(0, len(lines) - 1)]:
        step_lines = lines[start_index : end_index + 1]
        # A step's first group echoes its script and its variables, which are not output.
        if step_lines[0].startswith(_STEP_MARKER) and "##[endgroup]" in step_lines:
            step_lines = step_lines[step_lines.index("##[endgroup]") + 1 :] or step_lines
        output += step_lines
    return [
        LogLine(
            None,
            "error"
            if line.startswith(ERROR_MARKER)
            else "warn"
            if line.startswith("##[warning]")
            else "info",
            _MARKER.sub("", line),
        )
        for line in output
        if line != "##[endgroup]"
    ]


def extract_failure_excerpt(redacted_lines: list[str], max_lines: int, byte_budget: int) -> str:
    """Return the highest-ranked lines in log order, with a marker for each omitted range."""
    selected_lines: dict[int, str] = {}
    for index in _rank_line_indexes(redacted_lines):
        line = redacted_lines[index].removeprefix("##[group]")
        if index in selected_lines or line.strip() in ("", "##[endgroup]"):
            continue
        line = line if len(line) <= _MAX_LINE_LENGTH else f"{line[:_MAX_LINE_LENGTH]} [line cut]"
        byte_budget -= json_bytes(line) + (
            0 if index + 1 in selected_lines or index - 1 in selected_lines else _GAP_MARKER_BYTES
        )
        if byte_budget < 0 or len(selected_lines) == max_lines:
            break
        selected_lines[index] = line
    return "\n".join(_insert_gap_markers(redacted_lines, selected_lines))


def _rank_line_indexes(lines: list[str]) -> list[int]:
    ranks: dict[int, int] = {}
    for start_index, end_index in _find_failed_steps(lines) or [(0, len(lines) - 1)]:
        ranks.update((index, 3 + end_index - index) for index in range(start_index, end_index + 1))
        # The first errors are usually the cause, and may lie far above the step's end.
        error_indexes = (
            index for index in range(start_index, end_index) if _matches_error_pattern(lines[index])
        )
        for order, index in enumerate(error_indexes):
            for offset, context_index in enumerate(range(index, min(index + 4, end_index))):
                ranks[context_index] = min(ranks[context_index], 3 + 4 * order + offset)
        ranks[end_index] = 0
        if lines[start_index].startswith(_STEP_MARKER):
            ranks[start_index] = 1
    return sorted(ranks, key=lambda index: (ranks[index], -index))


def _matches_error_pattern(line: str) -> bool:
    return _ERROR_PATTERN.search(line, 0, _MAX_LINE_LENGTH) is not None


def _find_failed_steps(lines: list[str]) -> list[tuple[int, int]]:
    """Return the line indexes of each failed step's header and last error."""
    end_by_start, start_index = {}, 0
    for index, line in enumerate(lines):
        if line.startswith(_STEP_MARKER):
            start_index = index
        elif line.startswith(ERROR_MARKER):
            end_by_start[start_index] = index
    return list(end_by_start.items())


def _insert_gap_markers(lines: list[str], selected_lines: dict[int, str]) -> Iterator[str]:
    previous_index = len(lines)
    for index in sorted(selected_lines):
        skipped = lines[previous_index + 1 : index]
        if any(line.strip() not in ("", "##[endgroup]") for line in skipped):
            yield f"[{len(skipped)} lines left out]"
        yield selected_lines[index]
        previous_index = index
