"""Configure, start, stop and test the MCP server, and show a client's config."""

from starlette.responses import Response

from offlocal.plugin import OfflocalError
from offlocal_console.local import options
from offlocal_console.local.repository import REPOSITORY_PLUGIN, list_repository_overrides
from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router

router = Router(Access.LOCAL)


@router.get("/server")
async def show_server(request: ConsoleRequest) -> Response:
    server, setup = request.console.server, request.installation.mcp_server
    endpoint = server.find_http_endpoint()
    clients = setup.list_clients(endpoint)
    client = next((client for client in clients if client.name == request.get_text("client")), clients[0])
    return request.render_page(
        "server",
        status=server.process.get_status(),
        revision=request.console.compute_local_revision(),
        variables=server.get_variables(),
        options=options,
        checkout=str(request.installation.checkout),
        has_repository_plugin=REPOSITORY_PLUGIN in request.installation.plugins,
        repository_overrides=list_repository_overrides(request.workspace),
        endpoint=endpoint,
        token_variable=setup.TOKEN_VARIABLE,
        clients=clients,
        client=client,
        config=setup.build_client_config(client, server.get_stdio_variables(), endpoint),
    )


@router.post("/server")
async def save_settings(request: ConsoleRequest) -> Response:
    if request.console.tunnel.process.is_running:
        raise OfflocalError("Stop the tunnel first.")
    request.console.server.save_variables(
        {option.variable: request.get_text(option.variable) for option in options.ALL}
    )
    return request.report_success("The settings were saved.")


@router.post("/server/start")
async def start_server(request: ConsoleRequest) -> Response:
    await request.console.server.start()
    return request.report_success("The server was started. It stops with the console.")


@router.post("/server/stop")
async def stop_server(request: ConsoleRequest) -> Response:
    await request.console.server.process.stop()
    return request.report_success("The server was stopped.")


@router.post("/server/test")
async def probe_server(request: ConsoleRequest) -> Response:
    probe = await request.console.server.probe_connection()
    return request.render_fragment("probe", probe=probe, redact_text=request.installation.redact_text)
