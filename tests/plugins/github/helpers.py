import httpx

REPO = "/repos/acme/crm"
FAILED_RUN = 7003
FAILED_JOB = 70031
FAKE_TOKEN = "ghp" + "_" + "k3Jq9ZxW7bT2" * 3


def stub_response(server, path, status=200, method="GET", **response):
    """Replace the sandbox's answer for one path below the repository."""

    def handler(request):
        matches = (request.method, request.url.path) == (method, REPO + path)
        return httpx.Response(status, **response) if matches else None

    server.intercept(handler)


def call_staging(server, action, **arguments):
    return server.call(action, environment="staging", **arguments)


def get_data(server, action, **arguments):
    return server.data(action, environment="staging", **arguments)


def get_requests(server):
    return [request for request, _ in server.exchanges]
