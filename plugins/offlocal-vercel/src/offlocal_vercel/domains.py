"""The project's domains: which ones serve an environment, and whether their DNS is correct."""

from offlocal.plugin import Finding, Health, Limit, Weight, present, together
from offlocal_vercel.errors import ignore_not_found
from offlocal_vercel.history import History, read_visible_history
from offlocal_vercel.plugin import provider
from offlocal_vercel.resource import Json, VercelCall
from offlocal_vercel.responses import NumericCursor, get_next_cursor
from offlocal_vercel.scope import get_read_scope
from offlocal_vercel.targets import PREVIEW, PRODUCTION, Target

_MAX_DNS_CHECKS = 10
_MAX_PAGE_SIZE = 100


@provider.action(capability="read", listed=False, keywords="custom domain dns hostname url address verified")
async def list_vercel_domains(
    call: VercelCall, limit: Limit = 20, cursor: NumericCursor | None = None
) -> Json:
    """List the environment's Vercel domains and whether each is verified and has correct DNS."""
    scope = await get_read_scope(call)
    page = await _read_page(call, scope.target, limit, cursor)
    domains = [
        _summarize_domain(domain, scope.target)
        for domain in page["domains"]
        if (scope.target is None or _get_target_id(domain) == scope.target.id)
        and (scope.branch is None or domain.get("gitBranch") in (None, scope.branch))
    ]
    await _add_dns_statuses(call, domains)
    return {**scope.to_json(), "domains": domains, **present(next_cursor=get_next_cursor(page))}


@provider.domains
async def list_serving_hosts(call: VercelCall) -> list[str]:
    history, domains = await _read_serving_domains(call)
    if not history.serving:
        return []
    hosts = [
        domain["name"]
        for domain in sorted(domains, key=lambda domain: not _is_custom(domain))
        if domain.get("verified") and not domain.get("redirects_to") and "*" not in domain["name"]
    ]
    # Deployment Protection covers a deployment's own URL by default, even in production.
    if not hosts and history.serving.url:
        return [history.serving.url.removeprefix("https://")]
    return hosts


async def check_domains(call: VercelCall, health: Health) -> None:
    _, domains = await _read_serving_domains(call)
    await _add_dns_statuses(call, domains)
    custom_domains = list(filter(_is_custom, domains))
    if unchecked := [domain["name"] for domain in custom_domains if "dns_misconfigured" not in domain]:
        health.limitations.append(f"The DNS of {len(unchecked)} Vercel domains was not checked.")
    broken = [
        domain for domain in custom_domains if domain.get("dns_misconfigured") or _is_unverified(domain)
    ]
    has_working_domain = any(
        domain not in broken and not domain.get("redirects_to") for domain in custom_domains
    )
    for domain in broken[:_MAX_DNS_CHECKS]:
        # A redirect, or a domain that is still being added, does not take down a site that has another.
        is_secondary = has_working_domain and bool(domain.get("redirects_to") or _is_unverified(domain))
        health.findings.append(_build_finding(domain, is_secondary=is_secondary))


def _build_finding(domain: Json, *, is_secondary: bool) -> Finding:
    if _is_unverified(domain):
        kind, problem = "domain_unverified", "is not verified"
        evidence = ["Vercel does not serve a domain until its ownership is verified."]
        fix = "At the DNS provider, add the TXT record that the project's Domains page in Vercel shows."
    else:
        kind, problem = "dns_misconfigured", "has misconfigured DNS"
        evidence = ["Its DNS records do not point at Vercel, or Vercel cannot issue its certificate."]
        records = " or ".join(domain.get("recommended_dns", [])) or "the record that Vercel's dashboard shows"
        fix = f"At the DNS provider, set {domain['name']} to {records}."
    return Finding(
        kind,
        f"The Vercel domain {domain['name']} {problem}",
        weight=Weight.WARNING if is_secondary else Weight.CAUSE,
        evidence=evidence,
        next_action="list_vercel_domains",
        affects_traffic=not is_secondary,
        fix=fix,
    )


async def _read_serving_domains(call: VercelCall) -> tuple[History, list[Json]]:
    """Returns the history, and the domains that follow its serving deployment."""
    history, domains = await together(call.once(read_visible_history), call.once(_read_target_domains))
    target, branch = history.scope.target, history.scope.branch
    return history, [
        _summarize_domain(domain, target)
        for domain in domains
        if target and _get_target_id(domain) == target.id
        if target != PREVIEW or domain.get("gitBranch") == branch
    ]


async def _read_target_domains(call: VercelCall) -> list[Json]:
    page = await ignore_not_found(_read_page(call, (await get_read_scope(call)).target, _MAX_PAGE_SIZE))
    return page["domains"] if page else []


async def _read_page(call: VercelCall, target: Target | None, limit: int, cursor: str | None = None) -> Json:
    params = {
        "limit": limit,
        "until": cursor,
        "target": target.id if target and target in (PRODUCTION, PREVIEW) else None,
        "customEnvironmentId": target.id if target and target.is_custom else None,
    }
    page: Json = await call.http.get("/v9/projects/{}/domains", call.resource.project_id, params=params)
    return page


def _summarize_domain(domain: Json, target: Target | None) -> Json:
    return present(
        name=domain["name"],
        target=target.name if target else _get_target_id(domain),
        verified=domain.get("verified"),
        branch=domain.get("gitBranch"),
        redirects_to=domain.get("redirect"),
    )


async def _add_dns_statuses(call: VercelCall, domains: list[Json]) -> None:
    """`verified` only proves ownership. Whether DNS points at Vercel takes one request for each domain."""
    custom_domains = list(filter(_is_custom, domains))[:_MAX_DNS_CHECKS]
    await together(*(_add_dns_status(call, domain) for domain in custom_domains))


async def _add_dns_status(call: VercelCall, domain: Json) -> None:
    params = {"projectIdOrName": call.resource.project_id}
    response = await call.http.request(
        "GET", "/v6/domains/{}/config", domain["name"], params=params, accept=[403, 404]
    )
    if response.status != 200:
        return
    config = response.data
    domain["dns_misconfigured"] = config.get("misconfigured")
    if config.get("misconfigured"):
        records = [
            f"CNAME {item['value'].removesuffix('.')}" for item in _get_preferred(config, "recommendedCNAME")
        ]
        records += [f"A {' '.join(item['value'])}" for item in _get_preferred(config, "recommendedIPv4")]
        domain |= present(recommended_dns=records)


def _get_preferred(config: Json, field: str) -> list[Json]:
    return sorted(config.get(field) or [], key=lambda item: item["rank"])[:1]


def _is_custom(domain: Json) -> bool:
    return not domain["name"].endswith(".vercel.app")


def _is_unverified(domain: Json) -> bool:
    return domain.get("verified") is False


def _get_target_id(domain: Json) -> str:
    return domain.get("customEnvironmentId") or (PREVIEW if domain.get("gitBranch") else PRODUCTION).id
