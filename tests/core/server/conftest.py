import mcp
import pytest

from offlocal.server.build import build_server
from tests.support.stack import PROVIDERS


@pytest.fixture(params=["auto", "legacy"], ids=["modern", "legacy"])
def era(request):
    return request.param


@pytest.fixture
def server(guarded):
    return guarded(*PROVIDERS)


@pytest.fixture
def run_client(server, era):
    """Run `script(client)` against the server over MCP in memory."""

    def run_client(script, *, allow_elicitation=True, target_server=server, **options):
        async def connect_and_run():
            mcp_server = build_server(
                target_server.app, lambda _: target_server.agent, allow_elicitation=allow_elicitation
            )
            async with mcp.Client(mcp_server, mode=era, **options) as client:
                return await script(client)

        return target_server.run(connect_and_run())

    return run_client
