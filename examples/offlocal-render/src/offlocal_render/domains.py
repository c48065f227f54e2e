"""The host names at which the service answers."""

from urllib.parse import urlsplit

from offlocal_render.service import RenderCall, provider, read_service


@provider.domains
async def list_domains(call: RenderCall) -> list[str]:
    service = await call.once(read_service)
    if service["type"] not in ("web_service", "static_site"):
        return []
    params = {"verificationStatus": "verified", "limit": 100}
    page = await call.http.get("/services/{}/custom-domains", call.resource.service_id, params=params)
    custom_domains = [item["customDomain"] for item in page]
    hosts = [domain["name"] for domain in custom_domains if not domain["redirectForName"]]
    details = service["serviceDetails"]
    if details.get("renderSubdomainPolicy") != "disabled":
        hosts.append(urlsplit(details["url"]).hostname)
    return [host for host in hosts if not host.startswith("*")]
