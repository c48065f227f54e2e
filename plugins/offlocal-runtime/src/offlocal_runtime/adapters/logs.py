"""Capture logging, structlog, loguru, stdout, stderr and uncaught exceptions.

No handler or sink is added: that would silence `logging.basicConfig`, and the app could remove it again.
"""

import logging
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from offlocal_runtime.adapters import structlog_events
from offlocal_runtime.adapters.patching import Function, wrap_attribute
from offlocal_runtime.capture.formats import parse_level_number
from offlocal_runtime.capture.output import OutputParser, is_captured
from offlocal_runtime.capture.recorder import MAX_TEXT_LENGTH, Recorder
from offlocal_runtime.server.listener import is_server_thread


def install_hooks(recorder: Recorder) -> None:
    wrap_attribute(logging.Logger, "callHandlers", lambda original: _wrap_call_handlers(original, recorder))
    wrap_attribute(
        sys,
        "excepthook",
        _build_capture_decorator(lambda _kind, error, _traceback: _record_uncaught(recorder, error)),
    )
    wrap_attribute(
        threading,
        "excepthook",
        _build_capture_decorator(lambda event: _record_uncaught(recorder, event.exc_value)),
    )
    if "loguru" in sys.modules:
        wrap_attribute(
            sys.modules["loguru._handler"].Handler,
            "emit",
            _build_capture_decorator(_build_loguru_capture(recorder)),
        )
    if "structlog" in sys.modules:
        structlog_events.install_hooks(sys.modules["structlog"].BoundLoggerBase, recorder)
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):  # There may be none, as under pythonw.
            wrap_attribute(stream, "write", lambda original: _wrap_stream_write(original, recorder))


def _build_capture_decorator(capture: Function) -> Callable[[Function], Function]:
    def decorate(original: Function) -> Function:
        def capture_and_call(*arguments: Any, **options: Any) -> Any:
            if is_captured.get():
                return original(*arguments, **options)
            token = is_captured.set(True)
            try:
                with suppress(Exception):
                    capture(*arguments, **options)
                return original(*arguments, **options)
            finally:
                is_captured.reset(token)

        return capture_and_call

    return decorate


def _record_uncaught(recorder: Recorder, error: BaseException | None) -> None:
    if isinstance(error, Exception):
        recorder.record_exception(error, "uncaught")


def _wrap_call_handlers(original: Function, recorder: Recorder) -> Function:
    levels_below_error = {number: parse_level_number(number) for number in range(logging.ERROR)}
    append_line = recorder.append_line

    def call_handlers(logger: logging.Logger, record: logging.LogRecord) -> None:
        token = is_captured.set(True)
        if token.old_value is True:
            if not is_server_thread.get():  # The MCP server's records must not reach the app's handlers.
                original(logger, record)
            return
        exc_info = record.exc_info  # A handler may clear it.
        try:
            original(logger, record)
        finally:
            # After the handlers ran, the message is formatted and their filters are applied.
            try:
                message, level = record.__dict__.get("message") or record.getMessage(), record.levelno
                if (
                    exc_info
                    or recorder.on_activity
                    or level not in levels_below_error
                    or len(message) > MAX_TEXT_LENGTH
                ):
                    recorder.record_event(parse_level_number(level), message, exc_info and exc_info[1])
                else:  # Fast path: no further Python call.
                    append_line((record.created, levels_below_error[level], message))
            except Exception:
                pass
            is_captured.reset(token)

    # Handlers such as loguru's bridge find a record's caller by skipping the frames of this file name.
    call_handlers.__code__ = call_handlers.__code__.replace(co_filename=logging.__file__)
    return call_handlers


def _build_loguru_capture(recorder: Recorder) -> Function:
    last_identity: list[object] = [None]

    def capture(_handler: object, record: dict[str, Any], *_: Any, **__: Any) -> None:
        if last_identity[0] != (
            identity := (id(record), record["time"])
        ):  # Each sink is given the same record.
            last_identity[0] = identity
            error = record["exception"] and record["exception"].value
            recorder.record_event(parse_level_number(record["level"].no), record["message"], error)

    return capture


def _wrap_stream_write(original: Function, recorder: Recorder) -> Function:
    output = OutputParser(recorder)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=output.clear)

    def write(text: str) -> Any:
        written_count = original(text)
        if not is_captured.get():
            with suppress(Exception):
                output.feed(text)
        return written_count

    return write
