import os

import pytest

from offlocal.auth import client_detection
from tests.support.contracts import CONTRACTS

pytest_plugins = ["tests.support.emulator", "tests.support.postgres"]


@pytest.fixture(autouse=True, scope="session")
def disable_client_detection():
    """The suite may itself run under a coding client. Subprocesses use tests.support.person instead."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(client_detection, "detect_coding_client", lambda: None)
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With OFFLOCAL_TESTS_MUST_RUN, as in CI, a skip is a failure, unless the API descriptions are absent."""
    report = yield
    if report.skipped and os.environ.get("OFFLOCAL_TESTS_MUST_RUN") and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if CONTRACTS.is_dir() or "API descriptions" not in reason:
            report.outcome, report.longrepr = "failed", f"This test must run here. {reason}"
    return report
