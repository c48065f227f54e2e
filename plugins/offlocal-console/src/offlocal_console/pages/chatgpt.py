"""Let ChatGPT reach this machine's server through OpenAI's tunnel."""

from starlette.responses import Response

from offlocal_console.local.repository import REPOSITORY_PLUGIN, list_repository_overrides
from offlocal_console.local.tunnel import Profile
from offlocal_console.request import ConsoleRequest
from offlocal_console.routing import Access, Router

router = Router(Access.LOCAL)


@router.get("/chatgpt")
async def show_tunnel(request: ConsoleRequest) -> Response:
    console, plugins = request.console, request.installation.plugins
    profile, variables = console.tunnel.load_profile(), console.server.get_variables()
    return request.render_page(
        "chatgpt",
        status=console.tunnel.get_status(),
        revision=console.compute_local_revision(),
        profile=profile,
        program=console.tunnel.find_program(profile),
        has_key=bool(console.tunnel.api_key),
        providers=[
            plugins[name].spec for name in sorted(plugins, key=lambda name: name != REPOSITORY_PLUGIN)
        ],
        repository=variables.get("REPO_ROOT", str(request.installation.checkout)),
        repository_overrides=list_repository_overrides(request.workspace),
        mode=variables["MCP_MODE"],
    )


@router.post("/chatgpt/profile")
async def create_profile(request: ConsoleRequest) -> Response:
    await request.console.tunnel.create_profile(
        Profile(
            program=request.get_text("program"),
            name=request.get_text("name"),
            tunnel_id=request.get_text("tunnel_id"),
            transport=request.get_choice("transport", ["stdio", "http"]),
            port=request.get_text("port") or Profile.port,
            plugins=" ".join(" ".join(request.fields.getlist("plugins")).lower().split()),
        )
    )
    return request.report_success("The profile was created.")


@router.post("/chatgpt/key")
async def set_api_key(request: ConsoleRequest) -> Response:
    request.console.tunnel.set_api_key(request.get_text("key"))
    return request.report_success("The key is kept in memory until the console stops.")


@router.post("/chatgpt/doctor")
async def run_doctor(request: ConsoleRequest) -> Response:
    has_passed, lines = await request.console.tunnel.run_doctor()
    return request.render_fragment("doctor", has_passed=has_passed, lines=lines)


@router.post("/chatgpt/start")
async def start_tunnel(request: ConsoleRequest) -> Response:
    await request.console.tunnel.start()
    return request.report_success("The tunnel was started. It stops with the console.")


@router.post("/chatgpt/stop")
async def stop_tunnel(request: ConsoleRequest) -> Response:
    await request.console.tunnel.stop()
    return request.report_success("The tunnel was stopped.")
