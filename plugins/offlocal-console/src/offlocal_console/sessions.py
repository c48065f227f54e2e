"""Browser sessions. They are kept in memory only, and end with the process."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from offlocal.plugin import OfflocalError, now
from offlocal.services import Installation, ProviderProposal, Workspace

SIGN_IN_CODE_TTL = timedelta(minutes=10)
TEAM_SESSION_TTL = timedelta(hours=12)
DOWNLOAD_TICKET_TTL = timedelta(minutes=1)
_MAX_SESSIONS_PER_TOKEN = 20
_INTERFACE = "console"


@dataclass(frozen=True)
class Notice:
    tone: str
    text: str


@dataclass
class BrowserSession:
    """One signed-in browser.

    Its `key` is never a cookie, because browsers send cookies to every port of a host, including a dev
    server that an agent wrote. The page's script keeps it in local storage, which is private to one port.
    """

    token: str | None = field(repr=False)
    key: str = field(default_factory=secrets.token_urlsafe, repr=False)
    created_at: datetime = field(default_factory=now)
    notices: list[Notice] = field(default_factory=list)
    """Shown once, at the top of the next page."""
    proposals: dict[str, ProviderProposal] = field(default_factory=dict)
    """The upstream that the person is reviewing, by a random id."""


@dataclass(frozen=True)
class _DownloadTicket:
    session_key: str = field(repr=False)
    path: str
    expires_at: datetime


class SessionStore:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._code_expiries: dict[str, datetime] = {}
        self._sessions: dict[str, BrowserSession] = {}
        self._tickets: dict[str, _DownloadTicket] = {}

    def create_sign_in_code(self) -> str:
        code = secrets.token_urlsafe()
        self._code_expiries[code] = now() + SIGN_IN_CODE_TTL
        return code

    def sign_in(self, secret: str) -> BrowserSession:
        """In a team `secret` is a token. Otherwise it is the code of a one-time link."""
        is_team = self._installation.is_team
        if not is_team and self._code_expiries.pop(secret, now()) <= now():
            raise OfflocalError(
                "This link was already used or has expired.",
                "Press Enter in the terminal that runs the console for a new one.",
            )
        session = BrowserSession(secret if is_team else None)
        if self.open_workspace(session) is None:
            raise OfflocalError("This token does not open the console.", "Use an approver or admin token.")
        older_sessions = [other for other in self._sessions.values() if other.token == session.token]
        for excess_session in older_sessions[: 1 - _MAX_SESSIONS_PER_TOKEN]:
            self.sign_out(excess_session)
        self._sessions[session.key] = session
        return session

    def sign_out(self, session: BrowserSession) -> None:
        self._sessions.pop(session.key, None)

    def find_session(self, key: str) -> BrowserSession | None:
        return self._sessions.get(key)

    def open_workspace(self, session: BrowserSession) -> Workspace | None:
        """The token is checked on every request, so that revoking it signs its holder out."""
        if session.token is None:
            return self._installation.open_local_workspace(_INTERFACE)
        if now() - session.created_at > TEAM_SESSION_TTL:
            return None
        return self._installation.authenticate_token(session.token, _INTERFACE)

    def create_download_ticket(self, session: BrowserSession, path: str) -> str:
        """A browser's download cannot send the key. The ticket authorizes one GET of `path` instead."""
        self._tickets = {code: ticket for code, ticket in self._tickets.items() if ticket.expires_at > now()}
        code = secrets.token_urlsafe()
        self._tickets[code] = _DownloadTicket(session.key, path, now() + DOWNLOAD_TICKET_TTL)
        return code

    def redeem_download_ticket(self, code: str, path: str) -> BrowserSession | None:
        ticket = self._tickets.pop(code, None)
        if ticket is None or ticket.path != path or ticket.expires_at <= now():
            return None
        return self.find_session(ticket.session_key)
