"""Capture structlog events after the app's processors, which may drop or redact them."""

import sys
from contextlib import suppress
from typing import Any

from offlocal_runtime.adapters.patching import Function, wrap_attribute
from offlocal_runtime.capture.formats import parse_json_record, parse_level_name
from offlocal_runtime.capture.output import is_captured
from offlocal_runtime.capture.recorder import Recorder

# structlog finds an event's caller by skipping the frames of modules that are named like its own.
__name__ = "structlog.offlocal_runtime"


def install_hooks(logger_base: type, recorder: Recorder) -> None:
    wrap_attribute(logger_base, "_proxy_to_logger", _wrap_proxy_to_logger)
    wrap_attribute(logger_base, "_process_event", lambda original: _wrap_process_event(original, recorder))


def _wrap_proxy_to_logger(original: Function) -> Function:
    def proxy_to_logger(*arguments: Any, **options: Any) -> Any:
        token = is_captured.set(True)
        try:
            return original(*arguments, **options)
        finally:
            is_captured.reset(token)

    return proxy_to_logger


def _wrap_process_event(original: Function, recorder: Recorder) -> Function:
    def process_event(logger: object, method: str, event: object, fields: dict[str, Any]) -> Any:
        exc_info = fields.get("exc_info") or method == "exception"
        arguments, options = original(logger, method, event, fields)
        with suppress(Exception):
            if exc_info:
                error = exc_info[1] if isinstance(exc_info, tuple) else exc_info
                error = error if isinstance(error, BaseException) else sys.exception()
                recorder.record_event(parse_level_name(method), str(event), error)
            else:
                rendered_event = arguments[0] if arguments else options
                text = (
                    rendered_event.decode("utf-8", "replace")
                    if isinstance(rendered_event, bytes)
                    else str(rendered_event)
                )
                parsed = parse_json_record(text)
                recorder.record_line(parse_level_name(method), parsed[1] if parsed else text)
        return arguments, options

    return process_event
