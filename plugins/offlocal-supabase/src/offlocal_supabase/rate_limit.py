"""Stay within Supabase's limit on log requests, which a retry could not wait out."""

import math
from collections import defaultdict, deque
from datetime import datetime, timedelta
from pathlib import Path

from offlocal.plugin import ProviderError, now
from offlocal_supabase.plugin import ProjectCall

MAX_LOG_REQUESTS = 10
LOG_REQUEST_WINDOW = timedelta(minutes=1)

_request_times: defaultdict[tuple[Path, str], deque[datetime]] = defaultdict(
    lambda: deque(maxlen=MAX_LOG_REQUESTS)
)


def reserve_log_request(call: ProjectCall) -> None:
    """Count one request for the project in this process, or raise if it would exceed the limit."""
    request_times, current_time = _request_times[call.home, call.resource.project_ref], now()
    if (
        len(request_times) == MAX_LOG_REQUESTS
        and timedelta(0) <= current_time - request_times[0] < LOG_REQUEST_WINDOW
    ):
        wait_seconds = math.ceil((request_times[0] + LOG_REQUEST_WINDOW - current_time).total_seconds())
        raise ProviderError(
            f"Supabase allows {MAX_LOG_REQUESTS} log requests a minute for a project, and they are used up.",
            f"Try again in {wait_seconds} seconds. Without service, one request reads every service.",
        )
    request_times.append(current_time)
