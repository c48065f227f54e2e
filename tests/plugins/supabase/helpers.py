import json

import httpx


def get_sql_requests(server):
    """The bodies of all requests that carried SQL for the database."""
    posts = [request for request, _ in server.exchanges if request.method == "POST"]
    return [json.loads(request.content) for request in posts if "/database/" in request.url.path]


def get_preview(server, sql):
    arguments = {"action": "query_supabase", "arguments": {"sql": sql}, "dry_run": True}
    return server.data("perform_action", environment="production", **arguments)["preview"]


def stub_response(server, path_suffix, status=200, *, method=None, **response):
    """Return `response` instead of the sandbox's for each request whose path ends with `path_suffix`."""

    def handle_request(request):
        if request.url.path.endswith(path_suffix) and method in (None, request.method):
            return httpx.Response(status, **response)
        return None

    server.intercept(handle_request)


def write_file(checkout, name, content):
    path = checkout / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
