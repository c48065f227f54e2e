"""Take secrets out of requests and responses before they reach a cassette."""

import base64
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from vcr.request import Request

from offlocal.plugin import ProviderSpec
from offlocal.redaction import MASK, Redactor, is_secret_name

_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]+")
_SIGNATURE_PARAMETER = re.compile(r"sig|signature|x-(amz|goog)-(signature|credential)|jwt", re.I)
_DROPPED_HEADER = re.compile(r".*cookie.*|.*authenticat.*|content-length|transfer-encoding|date", re.I)


class Scrubber:
    def __init__(self, spec: ProviderSpec, secrets: Iterable[str], override_url: str | None = None) -> None:
        """`override_url` is the URL that was used in place of the provider's `base_url`."""
        self._redactor = Redactor(secrets)
        # Any other header may carry a credential or, like an idempotency key, differ each time.
        self._kept_headers = {"accept", "content-type", *map(str.lower, spec.headers)}
        self._override_url, self._base_url = (
            (override_url or "").rstrip("/"),
            (spec.base_url or "").rstrip("/"),
        )

    def scrub_request(self, request: Request) -> Request:
        headers = {
            name.lower(): self._redactor.mask(value)
            for name, value in request.headers.items()
            if name.lower() in self._kept_headers
        }
        body = self._scrub_body(request.body or b"", headers.get("content-type", ""), is_response=False)
        return Request(request.method, self._scrub_url(request.uri), body, headers)

    def scrub_response(self, response: Mapping[str, Any]) -> dict[str, Any]:
        headers = {
            name.lower(): [
                (self._scrub_url if name.lower() == "location" else self._scrub_text)(value)
                for value in values
            ]
            for name, values in response["headers"].items()
            if not (_DROPPED_HEADER.fullmatch(name) or is_secret_name(name))
        }
        body = self._scrub_body(
            response["body"]["string"], headers.get("content-type", [""])[0], is_response=True
        )
        return {"status": response["status"], "headers": headers, "body": {"string": body}}

    def _scrub_text(self, text: str) -> str:
        return self._redactor.mask(
            text.replace(self._override_url, self._base_url) if self._override_url else text
        )

    def _scrub_url(self, url: str) -> str:
        address, separator, query = url.partition("?")
        return self._scrub_text(address) + separator + self._scrub_query(query)

    def _scrub_query(self, encoded: str) -> str:
        pairs = [
            (
                self._scrub_text(name),
                MASK
                if is_secret_name(name) or _SIGNATURE_PARAMETER.fullmatch(name)
                else self._scrub_text(value),
            )
            for name, value in parse_qsl(encoded, keep_blank_values=True)
        ]
        return urlencode(pairs, safe="*[]")

    def _scrub_body(self, body: bytes, content_type: str, *, is_response: bool) -> bytes:
        text = body.decode(errors="surrogateescape")
        if "x-www-form-urlencoded" in content_type:
            return self._scrub_query(text).encode()
        try:
            data = json.loads(text)
        except ValueError:
            return self._scrub_bytes(body)
        data = self._scrub_variables(data) if is_response else data
        return json.dumps(self._redactor.data(data, strip_invisible=True)).encode()

    def _scrub_variables(self, data: Any, parent: str = "") -> Any:
        """Mask what a plugin reads but never shows: variables' values, and secrets in encoded files."""
        if isinstance(data, list):
            return [self._scrub_variables(item) for item in data]
        if not isinstance(data, dict):
            return data
        is_variable = isinstance(data.get("key"), str) or _VARIABLE.fullmatch(str(data.get("name")))
        scrubbed = {
            name: MASK
            if isinstance(value, str)
            and (parent == "variables" or _VARIABLE.fullmatch(name) or (is_variable and name == "value"))
            else self._scrub_variables(value, name)
            for name, value in data.items()
        }
        if data.get("encoding") == "base64" and isinstance(data.get("content"), str):
            with suppress(ValueError):
                content = self._scrub_bytes(base64.b64decode(data["content"]))
                scrubbed["content"] = base64.b64encode(content).decode()
        return scrubbed

    def _scrub_bytes(self, content: bytes) -> bytes:
        return self._scrub_text(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")
