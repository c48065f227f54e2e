"""A plugin's own exception is reported as such, with a masked traceback."""

import pytest

from offlocal.guard.errors import TRACEBACK_FILE
from offlocal.plugin import Plan
from tests.support.calls import STAGING
from tests.support.probe_provider import TOKEN, build_value_handler

SECRET_VALUE = "plain words nobody would recognise"


async def raise_key_error(_=None):
    raise KeyError(f"customer row {TOKEN} {SECRET_VALUE}")


@pytest.mark.parametrize(
    "handler",
    [raise_key_error, build_value_handler(lambda _: Plan("Act", raise_key_error))],
    ids=["plan", "perform"],
)
def test_a_plugins_exception_names_the_plugin_and_its_traceback_file(build_probe_server, handler):
    server = build_probe_server(handler)
    response = server.call("act", **STAGING, value=SECRET_VALUE)
    path = server.app.settings.data_directory / TRACEBACK_FILE
    assert response["error"].startswith("The probe plugin raised an unhandled KeyError at test_errors.py:")
    assert str(path) in response["suggested_next_step"]
    assert "customer row" not in str(response)
    assert "proxy" not in str(response)
    traceback = path.read_text(encoding="utf-8")
    assert "in raise_key_error" in traceback
    assert "customer row [REDACTED] [REDACTED]" in traceback


def test_an_unwritable_traceback_file_is_not_named(build_probe_server):
    server = build_probe_server(raise_key_error)
    (server.app.settings.data_directory / TRACEBACK_FILE).mkdir()
    response = server.call("look", **STAGING)
    assert ("KeyError" in response["error"], TRACEBACK_FILE in str(response)) == (True, False)
