"""Providers and clients that misbehave, and oversized arguments."""

import pytest

from tests.faults import arguments, clients, providers
from tests.support import box_provider


@pytest.mark.parametrize("fault", providers.FAULTS)
def test_a_provider_that_misbehaves(tmp_path, fault):
    providers.assert_fault_is_handled(tmp_path, fault, hang_timeout_seconds=0.3)


def test_a_keyed_write_is_made_once_however_often_the_answer_is_lost(tmp_path):
    with providers.run_scenario(tmp_path, "drops-after") as (server, api, _):
        assert [server.call("pay_box", environment="drops-after")["status"] for _ in "12"] == ["unknown"] * 2
        assert (len(api.authorizations), len(api.writes)) == (6, 1)


def test_an_endless_stream_gives_the_whole_lines_so_far(tmp_path):
    with providers.run_scenario(tmp_path, "streams") as (server, _, _):
        assert set(server.data("watch_box", environment="streams")["text"].split()) == {"line"}


def test_a_download_is_not_followed_to_plain_http_elsewhere(tmp_path):
    with providers.run_scenario(tmp_path, "redirects") as (server, api, other):
        assert "not on HTTPS" in server.call("download_box", environment="redirects")["error"]
        assert (api.authorizations, other.authorizations) == ([f"Bearer {box_provider.TOKEN}"], [])


def test_calls_that_hang_block_no_other(tmp_path):
    providers.assert_hanging_calls_block_no_other(tmp_path, 101)


@pytest.mark.parametrize("cancel_task", [False, True])
def test_a_client_that_cancels_during_a_write(tmp_path, cancel_task):
    providers.assert_cancelled_write_is_recorded(tmp_path, cancel_task=cancel_task)


def test_a_client_that_disconnects_during_a_write(tmp_path):
    clients.assert_writes_survive_disconnect(tmp_path)


@pytest.mark.parametrize("case", arguments.OVERSIZED_CASES)
def test_arguments_past_a_limit_are_refused_in_little_memory(guarded, case):
    arguments.assert_rejected_within_memory_limit(
        box_provider.configure_server(guarded(box_provider.provider)), case
    )
