"""Capture routes, unhandled exceptions and per-request queries in FastAPI, Starlette, Flask and Django."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

lazy from django.core.handlers.base import BaseHandler
lazy from django.urls import get_resolver

from offlocal_runtime.adapters.patching import Function, wrap_attribute
from offlocal_runtime.app_state import AppState
from offlocal_runtime.capture.requests import QueryCounts, RequestStatistics, current_query_counts


def install_hooks(app: Any, state: AppState) -> None:
    packages = {base_class.__module__.partition(".")[0] for base_class in type(app).__mro__}
    if "starlette" in packages:
        state.extra_info["framework"] = "fastapi" if "fastapi" in packages else "starlette"
        state.version = state.version or getattr(app, "version", None)
        state.routes = lambda: list(_iterate_starlette_routes(app.routes))
        _wrap_starlette_app(app, state.requests)
    elif "flask" in packages:
        state.extra_info["framework"] = "flask"
        state.routes = lambda: [_format_route(rule.methods, rule.rule) for rule in app.url_map.iter_rules()]
        wrap_attribute(
            app,
            "wsgi_app",
            _build_request_decorator(state.requests, lambda environ, _: _get_flask_route(app, environ)),
        )
    elif "django" in packages or (app is None and "django.core.handlers.base" in sys.modules):
        state.extra_info["framework"] = "django"
        state.routes = lambda: list(_iterate_django_routes(get_resolver().url_patterns))
        wrap_attribute(
            BaseHandler, "get_response", _build_request_decorator(state.requests, _get_django_route)
        )
        wrap_attribute(
            BaseHandler,
            "get_response_async",
            _build_async_request_decorator(state.requests, _get_django_route),
        )
    elif app is not None:
        raise TypeError(f"app is a {type(app).__name__}; pass the FastAPI, Starlette, Flask or Django app")


def _build_request_decorator(requests: RequestStatistics, get_route: Function) -> Function:
    def decorate(original: Function) -> Function:
        def handle_request(*arguments: Any) -> Any:
            query_counts: QueryCounts = {}
            token = current_query_counts.set(query_counts)
            try:
                return original(*arguments)
            except Exception as error:
                with suppress(Exception):
                    requests.recorder.record_exception(error, get_route(*arguments))
                raise
            finally:
                current_query_counts.reset(token)
                if query_counts:
                    with suppress(Exception):
                        requests.record_request(get_route(*arguments), query_counts)

        return handle_request

    return decorate


def _build_async_request_decorator(requests: RequestStatistics, get_route: Function) -> Function:
    def decorate(original: Function) -> Function:
        async def handle_request(*arguments: Any) -> Any:
            query_counts: QueryCounts = {}
            token = current_query_counts.set(query_counts)
            try:
                return await original(*arguments)
            except Exception as error:
                with suppress(Exception):
                    requests.recorder.record_exception(error, get_route(*arguments))
                raise
            finally:
                try:  # noqa: SIM105 - suppress would cost 1% of a trivial request.
                    current_query_counts.reset(token)
                except ValueError:  # An abandoned coroutine is closed in another context.
                    pass
                if query_counts:
                    with suppress(Exception):
                        requests.record_request(get_route(*arguments), query_counts)

        return handle_request

    return decorate


def _wrap_starlette_app(app: Any, requests: RequestStatistics) -> None:
    decorate = _build_async_request_decorator(requests, _get_starlette_route)
    if app.middleware_stack is None:
        wrap_attribute(app, "build_middleware_stack", lambda build: lambda: decorate(build()))
    elif not getattr(app.build_middleware_stack, "_offlocal", False):
        wrap_attribute(app, "middleware_stack", decorate)


def _get_starlette_route(scope: dict[str, Any], *_: Any) -> str:
    """Raises for a lifespan or a WebSocket, which are not HTTP requests."""
    # A route's own path lacks the prefixes of its routers, which the request's path begins with.
    template = getattr(scope.get("route"), "path", None)
    path = scope["path"]
    if template and ":path}" not in template:
        path = path.rsplit("/", template.count("/"))[0] + template
    return f"{scope['method']} {path}"


def _iterate_starlette_routes(routes: Any, prefix: str = "") -> Iterator[str]:
    # Newer FastAPI keeps included routers nested, and this function flattens them.
    for route in getattr(sys.modules.get("fastapi.routing"), "iter_route_contexts", iter)(routes):
        path = prefix + (getattr(route, "path", None) or "")
        if nested_routes := getattr(route, "routes", None):
            yield from _iterate_starlette_routes(nested_routes, path)
        else:
            yield _format_route(getattr(route, "methods", None), path)


def _get_flask_route(app: Any, environ: dict[str, Any]) -> str:
    path = environ.get("PATH_INFO")
    with suppress(Exception):
        path = app.url_map.bind_to_environ(environ).match(return_rule=True)[0].rule
    return f"{environ['REQUEST_METHOD']} {path}"


def _get_django_route(_handler: object, request: Any) -> str:
    match = request.resolver_match
    return f"{request.method} {f'/{match.route}' if match else request.path}"


def _iterate_django_routes(patterns: Any, prefix: str = "/") -> Iterator[str]:
    for entry in patterns:
        path = f"{prefix}{entry.pattern}"
        yield from (
            _iterate_django_routes(entry.url_patterns, path) if hasattr(entry, "url_patterns") else [path]
        )


def _format_route(methods: Any, path: str) -> str:
    return f"{'|'.join(sorted(set(methods or ()) - {'HEAD', 'OPTIONS'}))} {path}".lstrip()
