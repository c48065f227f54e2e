"""Parse an output stream into log lines, with each stack trace as one line."""

import re
import time
from contextvars import ContextVar

from offlocal_runtime.capture.formats import detect_level, is_error_title, parse_json_record
from offlocal_runtime.capture.recorder import Recorder, truncate_text

MAX_LINE_LENGTH = 256_000
MAX_TRACE_LINES = 1000
MAX_TITLE_LINES = 30
"""How far below an error's first line its frames may begin."""

is_captured: ContextVar[bool] = ContextVar("offlocal_runtime_is_captured", default=False)
"""True while a captured record is being emitted, so that it is not captured again from its stream."""

_ANSI_ESCAPE = r"\x1b\[[0-9;?]{0,30}[A-Za-z]"
_FRAME = r"\s+at \S"
_TRACEBACK = "Traceback (most recent call last):"


class OutputParser:
    """Parses one stream. A line is buffered until the next shows whether a stack follows, or a flush."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.clear()
        recorder.flush_callbacks.append(self.flush)

    def clear(self) -> None:
        self._partial_line: list[str] = []
        self._partial_length = 0
        self._buffered_lines: list[tuple[float, str]] = []
        self._has_frames = False

    def feed(self, text: str) -> None:
        *line_tails, remainder = text.split("\n")
        with self._recorder.lock:
            for line_tail in line_tails:
                self._extend_partial_line(line_tail)
                line, self._partial_line, self._partial_length = "".join(self._partial_line), [], 0
                self._parse_line(truncate_text(line, MAX_LINE_LENGTH))
            self._extend_partial_line(remainder)

    def close(self) -> None:
        self.feed("\n")
        self.flush()

    def flush(self) -> None:
        with self._recorder.lock:
            buffered_lines, has_frames = self._buffered_lines, self._has_frames
            self._buffered_lines, self._has_frames = [], False
            if has_frames:
                lines = [line for _, line in buffered_lines]
                title = lines[-1] if lines[0] == _TRACEBACK else lines[0]
                level = "warn" if detect_level(title) == "warn" and lines[0] != _TRACEBACK else "error"
                self._recorder.record_line(level, title.strip(), "\n".join(lines), buffered_lines[0][0])
                return
            for timestamp, line in buffered_lines:
                self._recorder.record_line(detect_level(line), line, timestamp=timestamp)

    def _extend_partial_line(self, fragment: str) -> None:
        if fragment and self._partial_length <= MAX_LINE_LENGTH:
            self._partial_line.append(fragment[: MAX_LINE_LENGTH + 1])
            self._partial_length += len(fragment)

    def _parse_line(self, line: str) -> None:
        # What a carriage return overwrote, such as a progress bar's earlier states, is gone.
        line = re.sub(_ANSI_ESCAPE, "", line).rstrip().rpartition("\r")[2]
        if not line:
            return
        if record := parse_json_record(line):
            self.flush()
            self._recorder.record_line(*record)
            return
        if not self._continues_trace(line):
            self.flush()
        elif self._buffered_lines[0][1] == _TRACEBACK or re.match(_FRAME, line):
            self._has_frames = True
        self._buffered_lines.append((time.time(), truncate_text(line)))

    def _continues_trace(self, line: str) -> bool:
        if not self._buffered_lines or len(self._buffered_lines) >= MAX_TRACE_LINES:
            return False
        first, last = self._buffered_lines[0][1], self._buffered_lines[-1][1]
        if first == _TRACEBACK:  # It ends with its first line that is not indented.
            return last == _TRACEBACK or last[0].isspace()
        if self._has_frames:
            return line[0].isspace() or line == "}" or line.startswith("Caused by: ")
        if re.match(_FRAME, line):
            return True
        starts_new_record = line == _TRACEBACK or detect_level(line) != "info"
        return is_error_title(first) and len(self._buffered_lines) < MAX_TITLE_LINES and not starts_new_record
