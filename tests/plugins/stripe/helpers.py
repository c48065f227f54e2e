from urllib.parse import parse_qsl

import httpx

PRODUCT, PRICE, CUSTOMER = "prod_test0001", "price_test0001", "cus_test0001"
SUBSCRIPTION, INVOICE, PAYMENT = "sub_test0001", "in_test0001", "pi_test0001"


def build_key(kind, mode, tail="a1B2c3D4" * 3):
    return "_".join([kind, mode, tail])


def parse_form(request):
    return dict(parse_qsl(request.content.decode(), keep_blank_values=True))


def build_error_response(status, message="No.", headers=None, **detail):
    error = {"type": "invalid_request_error", "message": message, **detail}
    return httpx.Response(status, json={"error": error}, headers=headers)


def stub_response(server, path, respond, *, method="GET", times=None):
    """Replace the sandbox's response for `path`, always or for the first `times` requests."""
    handled_requests = []

    def handler(request):
        if (request.method, request.url.path) != (method, path) or len(handled_requests) == times:
            return None
        handled_requests.append(request)
        return respond()

    server.intercept(handler)


def call_staging(server, tool, **arguments):
    return server.call(tool, environment="staging", **arguments)


def get_data(server, tool, **arguments):
    return server.data(tool, environment="staging", **arguments)


def get_preview(server, action, **arguments):
    """What a person would be shown, as text."""
    reply = call_staging(server, "perform_action", action=action, arguments=arguments, dry_run=True)
    assert not server.changes
    return str(reply)
