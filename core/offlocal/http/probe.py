"""Request a deployed site. A probe has no credential, stays on its host, and refuses private addresses."""

import socket
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.request import getproxies

import anyio
import httpx2

from offlocal import __version__
from offlocal.errors import OfflocalError
from offlocal.http.network import create_http_client, select_proxy

PROBE_TIMEOUT_SECONDS = 8
_MAX_REDIRECTS = 5


@dataclass(frozen=True)
class ProbeResult:
    url: str
    status: int | None = None
    latency_ms: int | None = None
    redirect_host: str | None = None
    """The other host to which it was redirected."""
    error: str | None = None
    """Why there is no `status`."""
    timed_out: bool = False
    """The site accepted the connection but did not answer."""


async def send_probe(
    host: str, path: str, *, origin_override: str | None, test_client: httpx2.AsyncClient | None
) -> ProbeResult:
    """`origin_override` is the operator's own setting, so it may be a private address."""
    label, start_time = f"https://{host}{path}", time.monotonic()
    try:
        url = httpx2.URL(origin_override or f"https://{host}").copy_with(raw_path=httpx2.URL(path).raw_path)
        async with AsyncExitStack() as stack:
            client = test_client or await stack.enter_async_context(
                create_http_client(url, httpx2.AsyncClient)
            )
            address = url.host if origin_override or test_client else await _resolve_public_address(url)
            with anyio.fail_after(PROBE_TIMEOUT_SECONDS * 2):
                status, redirect_host = await _follow_redirects(client, url, host, address)
    except httpx2.ReadTimeout, TimeoutError:
        return ProbeResult(
            label, error=f"No response within {PROBE_TIMEOUT_SECONDS} seconds.", timed_out=True
        )
    except OfflocalError as error:
        return ProbeResult(label, error=error.message)
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        return ProbeResult(label, error=f"Could not reach {host}: {str(error) or type(error).__name__}.")
    return ProbeResult(label, status, round((time.monotonic() - start_time) * 1000), redirect_host)


async def _follow_redirects(
    client: httpx2.AsyncClient, url: httpx2.URL, host: str, address: str
) -> tuple[int, str | None]:
    for _ in range(_MAX_REDIRECTS + 1):
        request = httpx2.Request(
            "GET",
            url.copy_with(host=address),
            headers={"Host": host, "User-Agent": f"offlocal/{__version__}", "Accept": "*/*"},
            extensions={"timeout": httpx2.Timeout(PROBE_TIMEOUT_SECONDS).as_dict(), "sni_hostname": url.host},
        )
        response = await client.send(request, stream=True)
        await response.aclose()
        if not response.has_redirect_location:
            break
        location = url.join(response.headers["location"])
        if location.host not in (host, url.host):
            return response.status_code, location.host
        url = url.copy_with(raw_path=location.raw_path)  # The scheme and the port never change.
    return response.status_code, None


async def _resolve_public_address(url: httpx2.URL) -> str:
    """The request then goes to the address that was checked, so a second DNS answer cannot redirect it."""
    has_proxy = select_proxy(url, getproxies()) is not None
    try:
        records = await anyio.getaddrinfo(url.host, 443, type=socket.SOCK_STREAM)
    except socket.gaierror:
        if has_proxy:  # On some networks only the proxy can resolve public names.
            return url.host
        raise OfflocalError(f"The name {url.host} does not resolve from this machine.") from None
    addresses = sorted({ip_address(record[4][0]) for record in records}, key=lambda address: address.version)
    if not all(address.is_global and not address.is_multicast for address in addresses):
        raise OfflocalError(f"{url.host} resolves to a private address, which a probe never requests.")
    return url.host if has_proxy else str(addresses[0])
