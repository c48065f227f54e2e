import json
import os
from unittest import mock

import pytest
from click.testing import CliRunner

from offlocal.cli import common
from offlocal.cli.main import offlocal
from tests.support.machine import machine, sandbox  # noqa: F401
from tests.support.stack import start_stack


@pytest.fixture
def stack(tmp_path):
    with start_stack(tmp_path) as stack:
        yield stack


@pytest.fixture
def cli(stack, monkeypatch):
    """Run a command in this process. With `stdin`, it runs as if on a terminal."""
    monkeypatch.chdir(stack.checkout)

    def run(*arguments, stdin=None, code=0):
        monkeypatch.setattr(common, "is_interactive", lambda: stdin is not None)
        with mock.patch.dict(os.environ, stack.environ, clear=True):
            result = CliRunner().invoke(offlocal, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    return run
