"""A plugin that was written for the last release works unchanged."""

import os
import subprocess
import sys
from pathlib import Path

# examples/offlocal-render as of 277f82e. Never edit it: a failure here is a break of the plugin API.
RELEASED_PLUGIN = Path(__file__).with_name("render_0_1")


def test_the_example_plugin_of_the_last_release_passes_its_own_tests():
    result = subprocess.run(
        [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"],
        cwd=RELEASED_PLUGIN,
        env={**os.environ, "PYTHONPATH": str(RELEASED_PLUGIN / "src")},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stdout
    assert "skipped" not in result.stdout
