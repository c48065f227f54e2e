"""One HTTP request: its session, its fields, and the kinds of response."""

from collections.abc import Sequence
from typing import Any

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from offlocal.plugin import OfflocalError, quoted, suggest
from offlocal.services import Project, ProjectEnvironment, Workspace
from offlocal_console.console import Console
from offlocal_console.highlighting import SqlHighlighter
from offlocal_console.i18n import Translator, select_language
from offlocal_console.rendering import templates
from offlocal_console.sessions import BrowserSession, Notice

KEY_HEADER = "x-console-key"
PAGE_HEADER = "x-console-page"
"""Sent when the response replaces the whole page rather than a fragment."""


class ConsoleRequest:
    session: BrowserSession
    workspace: Workspace
    """`session` and `workspace` are set once `authenticate` has succeeded."""

    def __init__(self, http_request: Request) -> None:
        self.http_request = http_request
        self.console: Console = http_request.app.state.console
        self.installation = self.console.installation
        self.path_params = http_request.path_params
        self.fields: ImmutableMultiDict[str, Any] = http_request.query_params
        """The form of a POST, else the query."""
        self.is_authenticated = False
        cookies, headers = http_request.cookies, http_request.headers
        self._translator = Translator(
            select_language(cookies.get("offlocal_language"), headers.get("accept-language", ""))
        )

    def authenticate(self) -> None:
        sessions, http_request = self.console.sessions, self.http_request
        session = sessions.find_session(http_request.headers.get(KEY_HEADER, ""))
        if session is None and http_request.method == "GET":
            session = sessions.redeem_download_ticket(self.get_text("ticket"), http_request.url.path)
        if session and (workspace := sessions.open_workspace(session)):
            self.session, self.workspace, self.is_authenticated = session, workspace, True

    @property
    def is_acknowledged(self) -> bool:
        """The person has read the warning of `request_confirmation`, and sent the form again."""
        return bool(self.get_text("acknowledged"))

    def get_text(self, name: str) -> str:
        return str(self.fields.get(name, "")).replace("\r\n", "\n").strip()

    def get_optional_text(self, name: str) -> str | None:
        return self.get_text(name) or None

    def get_choice[T: str](self, name: str, choices: Sequence[T]) -> T:
        text = self.get_text(name)
        for choice in choices:
            if choice == text:
                return choice
        raise OfflocalError(f"{name} cannot be {quoted(text)}.", suggest(text, choices))

    def get_integer(self, name: str, default: int) -> int:
        text = self.get_text(name)
        try:
            return int(text or default)
        except ValueError:
            raise OfflocalError(f"{name} cannot be {quoted(text)}.", "Give a whole number.") from None

    def get_project(self) -> Project:
        return self.workspace.projects.get_project(self.path_params["project"])

    def find_current_project(self) -> Project | None:
        """The project in the path, else the default one."""
        return (
            self.get_project()
            if "project" in self.path_params
            else self.workspace.projects.find_default_project()
        )

    def get_environment(self) -> ProjectEnvironment:
        return self.workspace.projects.get_environment(
            self.path_params["project"], self.path_params["environment"]
        )

    def render_template(self, template: str, status_code: int = 200, /, **values: Any) -> Response:
        principal = self.workspace.principal if self.is_authenticated else None
        common_values = {
            "_": self._translator.translate,
            "translate_message": self._translator.translate_message,
            "language": self._translator.language,
            "principal": principal,
            "is_admin": bool(principal and principal.is_admin),
            "is_team": self.installation.is_team,
            "theme": self.http_request.cookies.get("offlocal_theme"),
            "section": self.http_request.url.path.split("/")[1],
            "sql_highlighter": SqlHighlighter(),
            "notices": [],
            "pending_count": 0,
        }
        return HTMLResponse(
            templates.get_template(f"{template}.html").render(common_values | values), status_code
        )

    def render_fragment(self, template: str, /, **values: Any) -> Response:
        return self.render_template(f"fragments/{template}", **values)

    def render_page(self, template: str, /, **values: Any) -> Response:
        notices, self.session.notices = self.session.notices, []
        pending_count = len(self.workspace.approvals.list_pending_ids())
        return self.render_template(template, notices=notices, pending_count=pending_count, **values)

    def render_error(self, error: OfflocalError, status_code: int) -> Response:
        translate, redact = self._translator.translate_message, self.installation.redact_text
        template = "error" if PAGE_HEADER in self.http_request.headers else "fragments/error"
        message, next_step = (translate(redact(text or "")) for text in (error.message, error.next_step))
        return self.render_template(template, status_code, message=message, next_step=next_step)

    def report_success(
        self, message: str, location: str | None = None, warnings: Sequence[str] = ()
    ) -> Response:
        """After a change, go to `location` or render the page again, with `message` at the top."""
        self.session.notices = [
            Notice("success", self._translator.translate(message)),
            *(Notice("warning", self._translator.translate_message(warning)) for warning in warnings),
        ]
        return JSONResponse({"location": location})

    def request_confirmation(self, warning: str) -> Response:
        question = (
            f"{self._translator.translate_message(warning)}\n\n{self._translator.translate('Continue?')}"
        )
        return JSONResponse({"confirm": question}, 409)
