"""Create, list and revoke a team's named tokens."""

import re
from collections.abc import Collection

from offlocal.approvals.service import ApprovalService
from offlocal.audit.recorder import AuditRecorder
from offlocal.auth.principal import LOCAL_REQUESTER, SHARED_REQUESTER
from offlocal.auth.tokens import generate_secret, hash_secret
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.models.enums import Role
from offlocal.models.records import Token, generate_id
from offlocal.targets.resolver import Resolver
from offlocal.utils.times import iso, now

_NAME_PATTERN = re.compile(r"[a-z0-9][a-z0-9._@-]{0,63}")


def create_token(
    context: RequestContext, name: str, role: str = Role.AGENT, projects: Collection[str] = ()
) -> tuple[Token, str]:
    """Return the token and its secret, which is not stored. Without `projects` it reaches all projects."""
    _require_team_admin(context)
    name = name.strip().lower()
    is_reserved = name in (LOCAL_REQUESTER, SHARED_REQUESTER)
    if not _NAME_PATTERN.fullmatch(name) or is_reserved or context.redact_text(name) != name:
        raise OfflocalError(
            f"{quoted(name)} cannot be the name of a token.",
            f"Use up to 64 letters, digits and . _ @ -, but not {LOCAL_REQUESTER} or {SHARED_REQUESTER}.",
        )
    if role not in Role:
        raise OfflocalError(f"There is no role {quoted(role)}.", suggest(role, Role))
    secret = generate_secret()
    with context.transaction() as context:
        if name in _get_active_tokens(context):
            raise OfflocalError(
                f"There is a token named {name} already.",
                f"To replace it, run `offlocal token revoke {name}` first.",
            )
        slugs = frozenset(Resolver(context).resolve_project(project).slug for project in projects)
        token = Token(id=generate_id("tok"), name=name, role=Role(role), projects=slugs or None)
        context.store.tokens.add(token, hash_secret(secret))
        summary = f"Created {name} ({role}) for {', '.join(sorted(slugs)) or 'all projects'}"
        AuditRecorder(context).record_change("create_token", summary)
    return token, secret


def list_tokens(context: RequestContext) -> list[Token]:
    """Oldest first, including the revoked ones."""
    _require_team_admin(context)
    return context.store.tokens.list_all()


def revoke_token(context: RequestContext, name: str) -> None:
    """What it requested or approved is revoked too, so that nothing done with a leaked token stays usable."""
    _require_team_admin(context)
    with context.transaction() as context:
        tokens = _get_active_tokens(context)
        if not (token := tokens.get(name.strip().lower())):
            raise OfflocalError(f"There is no active token {quoted(name)}.", suggest(name, tokens))
        context.store.tokens.update(token, revoked_at=iso(now()))
        ApprovalService(context).revoke_for_token(token.name)
        AuditRecorder(context).record_change("revoke_token", f"Revoked {token.name} ({token.role})")


def _require_team_admin(context: RequestContext) -> None:
    context.principal.require_admin()
    context.principal.require_all_projects()


def _get_active_tokens(context: RequestContext) -> dict[str, Token]:
    return {token.name: token for token in context.store.tokens.list_all() if not token.revoked_at}
