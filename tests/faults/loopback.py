"""The box provider's API on a loopback port. A box's id says how it misbehaves."""

import gzip
import json
import threading
import time
import zlib
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat

MEBIBYTE = (b" " * 1023 + b"\n") * 1024


class LoopbackApi(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, redirect_url=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.redirect_url = f"http://127.0.0.1:{self.server_port}", redirect_url
        self.authorizations, self.writes, self.keys = [], [], set()
        self.closing, self.resumed = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.resumed.set()
        self.shutdown()
        self.server_close()


@cache
def build_gzip_gibibyte():
    compressor = zlib.compressobj(9, wbits=31)
    first, repeated = (
        compressor.compress(bytes(2**20)) + compressor.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    return first + repeated * 1023


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(OSError):  # The client gave up, or was killed.
            super().handle()

    def do_GET(self):
        self.server.authorizations.append(self.headers["Authorization"])
        length = int(self.headers["Content-Length"] or 0)
        body, box = self.rfile.read(length), self.path.split("/")[2]
        if len(body) < length or box == "drops-before":
            return
        if box == "limits":
            self.send_body(429, [], {"Retry-After": "14400"})
        elif box == "redirects":
            self.send_body(307, [], {"Location": f"{self.server.redirect_url}/boxes/fine"})
        else:
            if body:
                self.apply_write(box, json.loads(body)["text"])
            self.respond(box)

    def do_POST(self):
        self.do_GET()

    def apply_write(self, box, text):
        key = self.headers["Idempotency-Key"]
        if key is None or key not in self.server.keys:
            self.server.keys.add(key)
            self.server.writes.append((box, text))

    def respond(self, box):
        if box == "hangs":
            self.server.closing.wait(60)
        elif box == "streams":
            self.send_body(200, (time.sleep(0.01) or line for line in repeat(b"line\n")))
        elif box == "floods":
            self.send_body(200, repeat(MEBIBYTE, 1024))
        elif box == "floods-gzip":
            self.send_body(200, [build_gzip_gibibyte()], {"Content-Encoding": "gzip"})
        elif box == "floods-gzip-twice":
            self.send_body(200, [gzip.compress(build_gzip_gibibyte())], {"Content-Encoding": "gzip, gzip"})
        elif box != "drops-after":
            time.sleep(0.2 if box == "slow" else 0)
            self.server.resumed.wait(60 if box == "paused" else 0)
            self.send_body(200, [json.dumps({"id": box, "name": box}).encode()])

    def send_body(self, status, chunks, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(chunk)
