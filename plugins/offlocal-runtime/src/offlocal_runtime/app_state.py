"""The state that is recorded about the attached app."""

import os
import time
from collections.abc import Callable, Mapping
from typing import Any

from offlocal_runtime.capture.recorder import Recorder
from offlocal_runtime.capture.requests import RequestStatistics
from offlocal_runtime.database.sources import Database


class AppState:
    def __init__(self) -> None:
        self.name = ""
        self.version: str | None = None
        self.environment: str | None = None
        self.config: Any = None
        self.flags: Any = None
        self.database: Database | None = None
        self.routes: Callable[[], list[str]] | None = None
        self.extra_info: dict[str, Any] = {}
        """Additional fields for `app_info`."""
        self.problems: list[str] = []
        self.variables: Mapping[str, str] = os.environ
        self.started = time.time()
        self.recorder = Recorder()
        self.requests = RequestStatistics(self.recorder)

    def reset(self) -> None:
        """Clear the records in a forked worker, because its parent still reports them."""
        self.started = time.time()
        self.recorder.clear()
        self.requests.routes.clear()
