"""The test kit's server stays off the real network."""

from tests.support.calls import STAGING


def test_requests_reach_the_sandbox_after_the_application_was_closed(server):
    server.run(server.app.close())
    assert server.app.transport.test_client is not None
    server.data("read_box", **STAGING)
    assert server.exchanges
