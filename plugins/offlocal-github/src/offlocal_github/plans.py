"""Build the plan of a write: repository visibility, and a preview of everything that is sent."""

from collections.abc import Awaitable, Callable, Sequence

from offlocal.plugin import OfflocalError, Plan, present

from .api import GitHubCall, Json, get_repository

_REDACTION_NOTE = "Text that looks like a secret is replaced by the mask in what GitHub gets."


async def build_plan(
    call: GitHubCall,
    summary: str,
    send_request: Callable[[Json], Awaitable[Json]],
    *,
    text: Json | None = None,
    details: Json,
    side_effects: Sequence[str],
    check_with: str,
    branch: str | None = None,
    live: bool = False,
    affects_environment: bool = True,
) -> Plan:
    """`send_request` receives `text` redacted as in the preview, so it sends nothing that was not shown."""
    repository = await get_repository(call)
    name = call.resource.full_name
    if repository.get("archived"):
        raise OfflocalError(f"{name} is archived, so it is read-only.", "A person can unarchive it.")
    is_public = repository.get("private") is not True
    text_fields = present(text or {})
    redacted_fields: Json = call.redactor.data(text_fields, strip_invisible=True)
    has_secret = _contains_secret(call, text_fields)

    async def perform() -> Json:
        return await send_request(redacted_fields) | ({"note": _REDACTION_NOTE} if has_secret else {})

    preview = {"visibility": "public" if is_public else "private", **present(details), **redacted_fields}
    return Plan(
        f"{summary} in {name}",
        perform,
        preview=preview,
        content=preview,
        side_effects=[*side_effects, *([_REDACTION_NOTE] if has_secret else [])],
        facts=present(branch=branch),
        live=live,
        affects_environment=affects_environment or is_public,
        irreversible="The text becomes public, and may be copied at once."
        if is_public and text_fields
        else None,
        needs_approval=f"{name} is public: anyone can read what is written there." if is_public else None,
        check_with=check_with,
    )


def _contains_secret(call: GitHubCall, text: Json) -> bool:
    return any(call.redactor.mask(value) != value for value in text.values() if isinstance(value, str))
