"""A loopback API that answers a query with as many rows as its LIMIT says, and costs almost nothing.

Given the path of a PEM file with a certificate and its key, it serves TLS.
"""

import json
import re
import ssl
import sys
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@cache
def build_rows(count: int) -> bytes:
    plans = ("free", "starter", "pro")
    return json.dumps(
        [
            {
                "id": n,
                "name": f"Customer {n}",
                "email": f"c{n}@example.com",
                "plan": plans[n % 3],
                "seats": n % 40,
            }
            for n in range(count)
        ]
    ).encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        limit = re.search(rb"LIMIT (\d+)", self.rfile.read(int(self.headers["content-length"])))
        self._send_response(b"201 Created", build_rows(int(limit[1])) if limit else b"[]")

    def do_GET(self) -> None:
        # The peer fetches its documentation's schema while it lists its tools.
        self._send_response(
            b"200 OK", b'{"data":{"schema":"type Query { searchDocs(query: String): String }"}}'
        )

    def handle(self) -> None:
        with suppress(OSError):  # Clients exit without closing TLS.
            super().handle()

    def _send_response(self, status: bytes, body: bytes) -> None:
        head = b"HTTP/1.1 %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
        self.wfile.write(head % (status, len(body)) + body)


with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as api:
    if sys.argv[1:]:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(sys.argv[1])
        api.socket = context.wrap_socket(api.socket, server_side=True, do_handshake_on_connect=False)
    print(api.server_port, flush=True)
    api.serve_forever()
