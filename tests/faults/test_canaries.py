"""No credential or secret value reaches a reply, stderr, the data directory, the console or a cassette."""

import pytest

from tests.faults.canaries import (
    find_cassette_leaks,
    find_hook_leaks,
    find_provider_leaks,
    find_upstream_leaks,
)
from tests.support.calls import load_remote_providers


@pytest.mark.parametrize("name", load_remote_providers())
def test_no_canary_leaks_from_an_action_or_a_change_set(tmp_path, name):
    failures = ["HTTP 200", "HTTP 500", "unexpected exception"]
    assert find_provider_leaks(tmp_path, load_remote_providers()[name], failures)[1] == []


@pytest.mark.parametrize("find_leaks", [find_hook_leaks, find_upstream_leaks])
def test_no_canary_leaks_from_the_hook_or_an_upstream(tmp_path, find_leaks):
    assert find_leaks(tmp_path)[1] == []


def test_no_canary_leaks_into_a_cassette(tmp_path):
    assert find_cassette_leaks(tmp_path, load_remote_providers()["railway"]) == []
