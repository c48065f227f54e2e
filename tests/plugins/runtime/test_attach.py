"""`attach` in real processes: what it captures, and that it does not change the app's behaviour."""

import json
import os
import subprocess
import sys

from tests.plugins.runtime.support import build_fake_key, get_messages, posix_only, run_app

ATTACH = "from offlocal_runtime import attach"


def test_it_imports_no_large_dependency(checkout):
    code = f"{ATTACH}; import sys; attach(db='app.db'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=checkout, encoding="utf-8").split()
    assert not {"mcp", "pydantic", "sqlalchemy", "sqlglot", "uvicorn", "asyncio", "httpx2", "click"} & set(
        loaded
    )


@posix_only
def test_the_file_is_private_ignored_new_each_time_and_removed(checkout):
    code = f"""{ATTACH}; attach(); import os
name = '.runtime-mcp.json'
print(open(name).read(), os.getpid(), oct(os.stat(name).st_mode), sep='\\n', flush=True)
os.system('git status --porcelain')"""
    tokens = set()
    for _ in range(2):
        output = subprocess.check_output([sys.executable, "-c", code], cwd=checkout, encoding="utf-8")
        text, pid, mode = output.splitlines()
        entry = json.loads(text)
        assert (entry["pid"], mode[-3:], entry["url"][:17]) == (int(pid), "600", "http://127.0.0.1:")
        tokens.add(entry["token"])
    assert len(tokens) == 2
    assert not list(checkout.rglob(".runtime-mcp.json"))


def test_it_can_be_disabled_and_tolerates_an_unwritable_directory(checkout):
    (checkout / "file").touch()
    command = [sys.executable, "-c", f"{ATTACH}; attach(); print('served')"]
    for variables, expected_error in [
        ({"OFFLOCAL_RUNTIME": "off"}, False),
        ({"OFFLOCAL_RUNTIME_DIR": "file"}, True),
    ]:
        completed_process = subprocess.run(
            command, cwd=checkout, env={**os.environ, **variables}, capture_output=True, text=True
        )
        assert (completed_process.stdout, "not attached" in completed_process.stderr) == (
            "served\n",
            expected_error,
        )
    assert not (checkout / ".runtime-mcp").exists()


def test_wrong_arguments_are_reported_and_the_rest_works(checkout):
    completed_process, report = run_app(checkout, f"{ATTACH}; attach(app=3, db=':memory:'); print('served')")
    assert completed_process.returncode == 0
    assert [
        "app is a int" in report["info"]["problems"][0],
        "in-memory" in report["info"]["problems"][1],
    ] == [True] * 2
    assert "served" in get_messages(report)


def test_every_kind_of_output_is_captured_once_and_still_printed(checkout):
    completed_process, report = run_app(
        checkout,
        f"""
        import logging, sys, threading, structlog
        from loguru import logger
        {ATTACH}
        attach(); attach()
        logging.basicConfig(level=logging.INFO, format="shown %(message)s")
        logging.warning("from %s", "logging")
        logging.debug("below the level")
        logger.remove(); logger.add(sys.stderr); logger.add(sys.stdout)
        logger.debug("from loguru")
        def scrub(_, __, event): return {{**event, "card": "scrubbed"}}
        structlog.configure(processors=[scrub, structlog.processors.KeyValueRenderer()])
        structlog.get_logger().warning("from structlog", card="4242")
        for log in (logging, logger, structlog.get_logger()):
            try: {{}}["mug"]
            except KeyError: log.exception("lookup")
        print("from", "print")
        print("ERROR from stderr", file=sys.stderr)
        thread = threading.Thread(target=lambda: 1 / 0); thread.start(); thread.join()
        raise ValueError("the end")
        """,
    )
    assert [(line["level"], line["message"]) for line in report["logs"]] == [
        ("warn", "from logging"),
        ("debug", "from loguru"),
        ("warn", "card='scrubbed' event='from structlog'"),
        *[("error", "KeyError: 'mug' (lookup)")] * 3,
        ("info", "from print"),
        ("error", "ERROR from stderr"),
        ("error", "ZeroDivisionError: division by zero (uncaught)"),
        ("error", "ValueError: the end (uncaught)"),
    ]
    assert sorted(error["count"] for error in report["errors"]) == [1, 1, 1, 3]
    assert completed_process.returncode == 1
    assert all(
        text in completed_process.stderr
        for text in ("shown from logging", "from loguru", "ValueError: the end")
    )
    assert "from print\n" in completed_process.stdout


def test_secrets_are_masked_inside_the_process(checkout):
    _, report = run_app(
        checkout,
        f"""
        import os, pydantic
        {ATTACH}
        class Settings(pydantic.BaseModel):
            signing_secret: str = "plain-words-only"
            cache: str = "redis://app:hunter2hunter2@cache"
            pepper: bytes = b"raw-material"
            rate: float = 0.08
        attach(config=Settings())
        print("loaded", "plain-words-only", os.environ["MAIL_PASSWORD"], "{build_fake_key()}")
        raise RuntimeError(os.environ["MAIL_PASSWORD"])
        """,
        MAIL_PASSWORD="correct-horse",
    )
    crash_report = "".join(path.read_text(encoding="utf-8") for path in checkout.rglob(".runtime-mcp.json"))
    assert "RuntimeError" in crash_report
    for secret in ("plain-words-only", "hunter2", "raw-material", "correct-horse", build_fake_key()):
        assert secret not in json.dumps(report) + crash_report
    assert report["config"]["rate"] == 0.08
    assert "MAIL_PASSWORD" in report["variable_names"]


def test_loggers_still_name_the_line_that_logged(checkout):
    completed_process, _ = run_app(
        checkout,
        f"""
        import logging, sys, structlog
        {ATTACH}
        attach()
        class Bridge(logging.Handler):
            def emit(self, record):
                frame = sys._getframe(1)
                while frame.f_code.co_filename == logging.__file__: frame = frame.f_back
                print(frame.f_code.co_name)
        logging.root.addHandler(Bridge())
        adder = structlog.processors.CallsiteParameterAdder()
        structlog.configure(processors=[adder, lambda _, __, event: event["func_name"]])
        def author(): logging.warning("one"); structlog.get_logger().info("two")
        author()
        """,
    )
    assert completed_process.stdout.split() == ["author", "author"]


def test_a_record_is_kept_as_the_apps_filters_left_it(checkout):
    _, report = run_app(
        checkout,
        f"""
        import logging
        {ATTACH}
        attach()
        logging.basicConfig()
        def scrub(record): record.args = ("scrubbed",); return True
        logging.root.handlers[0].addFilter(scrub)
        logging.warning("card %s", "4242")
        """,
    )
    assert [line["message"] for line in report["logs"]] == ["card scrubbed"]
