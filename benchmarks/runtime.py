"""What `attach` adds to an app's start and to a trivial request.

Start: importing and calling it, in a new process that has just built its app.
Request: two apps in one process, one attached, take turns at a route that returns a constant. They are
called directly, with no server or socket, so the share is as large as it can be. Times are CPU times.
"""

import json
import os
import subprocess
import sys
import tempfile
from statistics import median

from benchmarks.measurement import format_target, print_amount, print_figure

BUILD = {
    "No framework": "def build(): return None",
    "FastAPI": """
import asyncio, fastapi
def build():
    app = fastapi.FastAPI()
    @app.get("/")
    async def index(): return "ok"
    return app
async def receive(): return {"type": "http.request"}
async def send(message): assert message.get("status", 200) == 200
async def calls(app):
    for _ in range(100):
        scope = {"type": "http", "method": "GET", "path": "/", "headers": [], "query_string": b""}
        await app(scope, receive, send)
runner = asyncio.Runner()
def send_100_requests(app): runner.run(calls(app))
""",
    "Flask": """
import flask, werkzeug.test
def build():
    app = flask.Flask(__name__)
    app.add_url_rule("/", "index", lambda: "ok")
    return app
environ = werkzeug.test.create_environ()
def send_100_requests(app):
    for _ in range(100): assert list(app(dict(environ), lambda *_: None)) == [b"ok"]
""",
}
BUILD["FastAPI, logging a line"] = (
    "import logging, os; logging.basicConfig(level='INFO', filename=os.devnull)"
    + BUILD["FastAPI"].replace('return "ok"', 'return logging.info("served %s", "/")')
)

START = """
import time
app = build()
began = time.process_time()
from offlocal_runtime import attach
attach(app=app, db="app.db")
time.sleep(0.05)  # Whatever its thread does counts too.
print((time.process_time() - began) * 1000)
"""

REQUEST = """
import json, logging, time
from offlocal_runtime import attach
apps, times = [build(), build()], [[], []]
plain = logging.Logger.callHandlers
attach(app=apps[1])
handlers = [plain, logging.Logger.callHandlers]
for turn in range(200):
    for which in (turn % 2, 1 - turn % 2):
        logging.Logger.callHandlers = handlers[which]  # That hook is the whole process's.
        began = time.process_time()
        send_100_requests(apps[which])
        times[which].append((time.process_time() - began) * 10_000)
print(json.dumps(times))
"""


def run(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as directory:
        # With compiled modules, as an installed package has them.
        variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": directory}

        def run_python(code: str):
            return json.loads(
                subprocess.check_output([sys.executable, "-c", code], cwd=directory, env=variables)
            )

        for name, build in BUILD.items():
            run_python(build + START)  # Compiles the modules.
            print_amount(f"{name}: start", [run_python(build + START) for _ in range(rounds)], "ms", 50)
            if "send_100_requests" in build:
                bare, attached = run_python(build + REQUEST)
                added = median(after - before for before, after in zip(bare, attached, strict=True))
                percent = added / median(bare) * 100
                result = f"{percent:.1f}%; {added:.1f} on top of {median(bare):.1f} microseconds"
                print_figure(f"{name}: request", result, format_target(percent, 5, "%"))
