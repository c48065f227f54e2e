"""Announce each new approval request to a Slack-compatible webhook, without delaying the call."""

import atexit
import html
import logging
import queue
import threading
from contextlib import suppress
from functools import cached_property

lazy import httpx2

from offlocal.approvals.instructions import describe_how_to_approve
from offlocal.models.approval import ApprovalRequest
from offlocal.models.records import join_names
from offlocal.settings import Settings
lazy from offlocal.http.network import create_http_client

_LOGGER = logging.getLogger("offlocal")
_MAX_QUEUE_SIZE = 100
_SEND_TIMEOUT_SECONDS = 10
_EXIT_TIMEOUT_SECONDS = 3


class WebhookNotifier:
    def __init__(self, url: str, settings: Settings) -> None:
        self._url, self._settings = url, settings

    def __call__(self, request: ApprovalRequest) -> None:
        try:
            self._queue.put_nowait(request)
        except queue.Full, RuntimeError:
            _LOGGER.warning("Request %s was not announced: the webhook's queue is full.", request.id)

    @cached_property
    def _queue(self) -> queue.Queue[ApprovalRequest | None]:
        requests: queue.Queue[ApprovalRequest | None] = queue.Queue(_MAX_QUEUE_SIZE)
        sender = threading.Thread(target=self._drain_queue, args=(requests,), name="webhook", daemon=True)
        sender.start()

        @atexit.register
        def flush_queue() -> None:
            """A CLI command exits right after its call."""
            with suppress(queue.Full):
                requests.put_nowait(None)
            sender.join(_EXIT_TIMEOUT_SECONDS)

        return requests

    def _drain_queue(self, requests: queue.Queue[ApprovalRequest | None]) -> None:
        while request := requests.get():
            try:
                cause = self._send_notification(request)
            except Exception as error:
                cause = type(error).__name__  # Its text may hold the URL, which is the webhook's credential.
            if cause:
                _LOGGER.warning(
                    "Request %s was not announced (%s). Check OFFLOCAL_WEBHOOK_URL.", request.id, cause
                )

    def _send_notification(self, request: ApprovalRequest) -> str | None:
        """Returns the cause of a failure."""
        body = {"text": self._format_message(request), "unfurl_links": False}
        with (
            create_http_client(self._url, httpx2.Client) as client,
            client.stream("POST", self._url, json=body, timeout=_SEND_TIMEOUT_SECONDS) as response,
        ):
            return None if response.is_success else f"HTTP {response.status_code}"

    def _format_message(self, request: ApprovalRequest) -> str:
        """It holds names alone. The summary and the preview may quote data, and an agent wrote them."""
        location = join_names(request.project, request.environment) or "all projects"
        text = (
            f"`{request.requester}` asks to run `{request.tool}` in `{location}`. "
            f"To decide, {describe_how_to_approve(self._settings, request.id)}."
        )
        return html.escape(text, quote=False)
