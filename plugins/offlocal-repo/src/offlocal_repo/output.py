"""Buffer a test run's output within a size limit, and truncate it to the lines around failures."""

import re
import threading
from collections import deque
from typing import IO, Any

from offlocal.redaction import Redactor
from offlocal_repo.text import LINE_TRUNCATION_MARKER, measure_json_bytes

MAX_BUFFER_LENGTH = 500_000
MAX_LINE_BYTES = 65_536
MAX_DISPLAYED_LINE_LENGTH = 500
_HEAD_LINE_COUNT = 5
_FAILURE_CONTEXT_OFFSETS = range(-2, 9)
_GAP_MARKER = "[…]"
_FAILURE_PATTERN = (
    r"FAIL|ERROR|Error\b|Exception\b|\berror\b|\b[1-9]\d* fail(?:ed|ing)|# fail [1-9]"
    r"|^E  |^panic:|^\s*(?:not ok |[\u2715\u2716\u2717\xd7\u25cf] )"
)


class OutputBuffer:
    def __init__(self) -> None:
        self._failure_pattern = re.compile(_FAILURE_PATTERN)
        self._retained_lines: list[str] = []
        """Lines evicted from `_recent_lines`: the first few, and failures with their context."""
        self._retained_length = 0
        self._remaining_context_count = _HEAD_LINE_COUNT
        self._recent_lines: deque[str] = deque()
        self._recent_length = 0
        self._line_count = 0
        self._lock = threading.Lock()

    def read_pipe(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(MAX_LINE_BYTES):
                # Drop the whole line: a secret that is split in two would not be recognised.
                while len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
                    line = pipe.readline(MAX_LINE_BYTES)
                    if len(line) < MAX_LINE_BYTES or line.endswith(b"\n"):
                        line = b"[a very long line]\n"
                with self._lock:
                    self._append_line(line.decode("utf-8", "replace"))

    def summarize(self, redactor: Redactor, max_bytes: int) -> dict[str, Any]:
        with self._lock:
            text, is_complete = (
                "".join([*self._retained_lines, *self._recent_lines]),
                len(self._recent_lines) == self._line_count,
            )
        text = redactor.text(text)
        if is_complete and measure_json_bytes(text) <= max_bytes:
            return {"output": text}
        max_line_length = min(MAX_DISPLAYED_LINE_LENGTH, max_bytes // 4)
        lines = [
            line if len(line) <= max_line_length else line[:max_line_length] + LINE_TRUNCATION_MARKER
            for line in text.rstrip().split("\n")
        ]
        output_lines: list[str] = []
        previous_index = -1
        for index in sorted(self._select_lines(lines, max_bytes)):
            output_lines += [lines[index]] if index == previous_index + 1 else [_GAP_MARKER, lines[index]]
            previous_index = index
        return {
            "output": "\n".join(output_lines),
            "truncated": f"Of {self._line_count} lines, failures and the end are kept.",
        }

    def _append_line(self, line: str) -> None:
        self._line_count += 1
        self._recent_lines.append(line)
        self._recent_length += len(line)
        while self._recent_length > MAX_BUFFER_LENGTH:
            oldest = self._recent_lines.popleft()
            self._recent_length -= len(oldest)
            if self._retained_length < MAX_BUFFER_LENGTH:
                self._retain_if_relevant(oldest)

    def _retain_if_relevant(self, line: str) -> None:
        if self._failure_pattern.search(line):
            self._remaining_context_count = _FAILURE_CONTEXT_OFFSETS.stop
        if self._remaining_context_count:
            self._remaining_context_count -= 1
            self._retained_lines += [line] if self._remaining_context_count else [line, _GAP_MARKER + "\n"]
            self._retained_length += len(line)

    def _select_lines(self, lines: list[str], max_bytes: int) -> set[int]:
        """Select by priority: the final summary, failures, their context, then other lines from the end."""
        reverse_indexes = range(len(lines) - 1, -1, -1)
        failure_indexes = [index for index, line in enumerate(lines) if self._failure_pattern.search(line)]
        context_indexes = [
            index + offset
            for index in failure_indexes
            for offset in _FAILURE_CONTEXT_OFFSETS
            if 0 <= index + offset < len(lines)
        ]
        selected_indexes: set[int] = set()
        used_bytes = 0
        for candidates, fraction in (
            (reverse_indexes, 0.3),
            (failure_indexes, 0.6),
            (context_indexes, 0.95),
            (reverse_indexes, 1),
        ):
            for index in candidates:
                if index not in selected_indexes:
                    line_bytes = measure_json_bytes(lines[index]) + (
                        0 if {index - 1, index + 1} & selected_indexes else measure_json_bytes(_GAP_MARKER)
                    )
                    if selected_indexes and used_bytes + line_bytes > max_bytes * fraction:
                        break
                    selected_indexes.add(index)
                    used_bytes += line_bytes
        return selected_indexes
