"""The service's domains, their DNS records and their certificates."""

from datetime import timedelta

from offlocal.plugin import Finding, Health, Weight, iso, now, to_datetime
from offlocal_railway.declaration import Json, RailwayCall, omit_none, provider
from offlocal_railway.target import query_target, resolve_target

_EXPIRY_WARNING_PERIOD = timedelta(days=7)
"""Railway renews a certificate well before this, so the renewal is overdue."""
_DOMAINS_QUERY = """query Domains($projectId: String!, $environmentId: String!, $serviceId: String!) {
  domains(projectId: $projectId, environmentId: $environmentId, serviceId: $serviceId) {
    serviceDomains { domain targetPort }
    customDomains {
      domain targetPort
      status {
        verified certificateStatus certificateErrorMessage
        dnsRecords { fqdn recordType requiredValue currentValue status «purpose» }
        «cdnProvider certificates { expiresAt }»
      }
    }
  }
}"""


@provider.action(capability="read", listed=False, keywords="url hostname custom domain dns certificate ssl")
async def list_railway_domains(call: RailwayCall) -> Json:
    """Domains of the Railway service, with certificates and DNS records still to be set."""
    domains = [
        omit_none(domain=domain["domain"], port=domain.get("targetPort"))
        | _summarize_status(domain.get("status"))
        for domain in await call.once(_read_domains)
    ]
    return (await resolve_target(call)).names | {"domains": domains}


@provider.domains
async def list_serving_hosts(call: RailwayCall) -> list[str]:
    custom_first = sorted(await call.once(_read_domains), key=lambda domain: "status" not in domain)
    return [
        domain["domain"]
        for domain in custom_first
        if domain.get("status", {"verified": True}).get("verified") and "*" not in domain["domain"]
    ]


async def check_domains(call: RailwayCall, health: Health) -> None:
    statuses = {
        domain["domain"]: domain["status"]
        for domain in await call.once(_read_domains)
        if domain.get("status")
    }
    for name, status in statuses.items():
        if _is_proxied(status):
            health.limitations.append(
                f"{name} is behind a CDN, so Railway cannot check its DNS or certificate."
            )
        elif finding := _check_domain(name, status, has_other_domain=len(statuses) > 1):
            health.findings.append(finding)


def _check_domain(name: str, status: Json, *, has_other_domain: bool) -> Finding | None:
    expires_at, error = _get_expiry(status), status.get("certificateErrorMessage")
    remaining = to_datetime(expires_at) - now() if expires_at else None
    is_expired = remaining is not None and remaining <= timedelta(0)
    state = _get_certificate_state(status)
    records = _get_pending_records(status)
    # A domain that has never had a certificate is still being added, and no visitor depends on it yet.
    is_outage = bool(expires_at or state == "VALID") or not has_other_domain
    evidence = [
        f"The {record['recordType'].removeprefix('DNS_RECORD_TYPE_')} record of {record['fqdn']} is "
        f"{record['currentValue'] or 'missing'}, and must be {record['requiredValue']}."
        for record in records
    ]
    if any(record.get("purpose") != "DNS_RECORD_PURPOSE_ACME_DNS01_CHALLENGE" for record in records):
        kind, problem = "dns_misconfigured", "has misconfigured DNS"
    elif status.get("verified") is False:
        kind, problem = "domain_unverified", "is not verified"
        evidence.append(
            "Railway does not serve it until a person adds the verification TXT record to its DNS."
        )
    elif is_expired:
        kind, problem = "certificate_invalid", "has an expired TLS certificate"
    elif error or state == "ISSUE_FAILED":
        kind, problem = "certificate_invalid", "could not get a new TLS certificate"
        is_outage = is_outage and remaining is None
    elif remaining is not None and remaining < _EXPIRY_WARNING_PERIOD:
        kind, problem, is_outage = "certificate_expiring", "has a TLS certificate that expires soon", False
    else:
        return None
    if error:
        evidence.append(f"Railway could not issue the certificate: {error}")
    if expires_at and kind.startswith("certificate"):
        evidence.append(f"The certificate {'expired' if is_expired else 'expires'} at {expires_at}.")
    return Finding(
        kind,
        f"The Railway domain {name} {problem}",
        weight=Weight.CAUSE if is_outage else Weight.WARNING,
        evidence=evidence or [f"The certificate's status is {state}."],
        next_action="list_railway_domains",
        started_at=expires_at if is_expired else None,
        affects_traffic=is_outage,
        fix="Correct the domain's DNS records as the service's Networking settings in Railway show them.",
    )


async def _read_domains(call: RailwayCall) -> list[Json]:
    """Only a custom domain has `status`."""
    _, data = await query_target(call, _DOMAINS_QUERY)
    return [
        domain for kind in ("serviceDomains", "customDomains") for domain in data["domains"].get(kind, [])
    ]


def _is_proxied(status: Json) -> bool:
    return (
        status.get("cdnProvider") == "DETECTED_CDN_PROVIDER_CLOUDFLARE"
        and status.get("verified") is not False
    )


def _get_pending_records(status: Json) -> list[Json]:
    records = status.get("dnsRecords", [])
    return [record for record in records if record["status"] == "DNS_RECORD_STATUS_REQUIRES_UPDATE"]


def _get_certificate_state(status: Json) -> str:
    return str(status.get("certificateStatus", "")).removeprefix("CERTIFICATE_STATUS_TYPE_")


def _get_expiry(status: Json) -> str | None:
    certificates = status.get("certificates") or []
    return max((iso(item["expiresAt"]) for item in certificates if item.get("expiresAt")), default=None)


def _summarize_status(status: Json | None) -> Json:
    if status is None:
        return {}
    records = [
        {
            "name": record["fqdn"],
            "type": record["recordType"].removeprefix("DNS_RECORD_TYPE_"),
            "required": record["requiredValue"],
            "current": record["currentValue"],
        }
        for record in status.get("dnsRecords", [])
        if record["status"] != "DNS_RECORD_STATUS_PROPAGATED"
    ]
    return omit_none(
        verified=status.get("verified"),
        certificate_status=_get_certificate_state(status) or None,
        certificate_error=status.get("certificateErrorMessage"),
        certificate_expires_at=_get_expiry(status),
        dns_to_set=records or None,
    )
