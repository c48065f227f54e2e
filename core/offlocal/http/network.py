"""Create HTTP clients with the proxy and certificate settings of the process environment."""

import logging
import os
import ssl
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from ipaddress import ip_address, ip_network
from typing import Any
from urllib.request import getproxies, proxy_bypass_environment  # type: ignore[attr-defined]

import certifi
import httpx2

from offlocal.http.errors import RequestNotSent

# At the INFO level httpx2 logs whole URLs, which can contain secrets.
logging.getLogger("httpx2").setLevel(logging.WARNING)


def create_http_client[Client](
    url: str | httpx2.URL, client_class: Callable[..., Client], **options: Any
) -> Client:
    """Create a `client_class` (a client or transport of httpx2) for requests to the host of `url`.

    Raises `RequestNotSent` if the proxy or certificate setting that applies is invalid.
    """
    # With `trust_env`, httpx2 fails on any proxy variable that it cannot parse, even one that does not apply.
    proxy = select_proxy(httpx2.URL(url), getproxies())
    return client_class(proxy=proxy, verify=get_ssl_context(), trust_env=False, **options)


def get_ssl_context() -> ssl.SSLContext:
    return _load_ssl_context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


def select_proxy(url: httpx2.URL, proxies: dict[str, str]) -> str | None:
    """Return the URL of the proxy for `url`, or None for a direct connection. `proxies` is `getproxies()`."""
    scheme = url.scheme if proxies.get(url.scheme, "").strip() else "all"
    proxy = proxies.get(scheme, "").strip()
    no_proxy_entries = proxies.get("no", "").replace(",", " ").replace(";", " ").split()
    if not proxy or any(_matches_no_proxy_entry(url, entry) for entry in no_proxy_entries):
        return None
    # GNOME exports its SOCKS 5 proxy as socks://.
    proxy = proxy.replace("socks://", "socks5://", 1) if "://" in proxy else f"http://{proxy}"
    with suppress(ValueError, httpx2.InvalidURL):
        if httpx2.Proxy(proxy).url.host:
            return proxy
    # The value is not quoted, because it may contain a password.
    raise RequestNotSent(
        f"{scheme.upper()}_PROXY is not a valid http://, https://, socks5:// or socks5h:// URL.",
        f"Nothing was sent. Correct the variable, or add {url.host} to NO_PROXY, and restart offlocal.",
    )


def _matches_no_proxy_entry(url: httpx2.URL, entry: str) -> bool:
    with suppress(ValueError):
        return ip_address(url.host) in ip_network(entry.strip("[]").replace("]/", "/"), strict=False)
    host = f"[{url.host}]" if ":" in url.host else url.host
    port = url.port or (443 if url.scheme == "https" else 80)
    pattern = entry.removeprefix(f"{url.scheme}://").rstrip("/").replace("*.", ".", 1)
    return bool(proxy_bypass_environment(f"{host}:{port}", {"no": pattern}))


@cache
def _load_ssl_context(certificate_file: str | None, certificate_directory: str | None) -> ssl.SSLContext:
    """Cached, because loading certificates is slow. The default is certifi's: a container may have none."""
    try:
        if certificate_directory and not certificate_file:
            return ssl.create_default_context(capath=certificate_directory)
        return ssl.create_default_context(cafile=certificate_file or certifi.where())
    except OSError as error:
        raise RequestNotSent(
            f"Cannot load certificates from SSL_CERT_FILE={certificate_file!r}: {error.strerror}.",
            "Nothing was sent. Set it to a PEM file of CA certificates, or unset it, and restart offlocal.",
        ) from None
