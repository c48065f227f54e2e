"""The state of one running console."""

import hashlib
from pathlib import Path
from urllib.parse import urlsplit

from offlocal.services import Installation
from offlocal_console.local.preferences import Preferences
from offlocal_console.local.server import LocalServer
from offlocal_console.local.tunnel import Tunnel
from offlocal_console.sessions import SessionStore


class Console:
    def __init__(self, installation: Installation, port: int, preferences_path: Path) -> None:
        loopback_urls = [f"http://{host}:{port}" for host in ("127.0.0.1", "localhost")]
        public_url = installation.environ.get("OFFLOCAL_CONSOLE_URL", "").rstrip("/")
        self.installation = installation
        self.url = public_url or loopback_urls[0]
        self.origins = {_normalize_origin(url) for url in (self.url, *loopback_urls)}
        self.hosts = {urlsplit(origin).netloc for origin in self.origins}
        self.sessions = SessionStore(installation)
        self.server = LocalServer(installation, Preferences(preferences_path))
        self.tunnel = Tunnel(installation, self.server)

    def create_sign_in_link(self) -> str:
        # A fragment is never sent to a server, so it is in no log, and no link preview consumes it.
        return f"{self.url}/sign-in#{self.sessions.create_sign_in_code()}"

    def compute_local_revision(self) -> str:
        """A value that changes when a child process starts or ends, or the saved settings change."""
        state = (
            self.server.process.get_status(),
            self.tunnel.get_status(),
            self.server.get_variables(),
            self.tunnel.load_profile(),
        )
        return hashlib.sha256(repr(state).encode()).hexdigest()

    async def close(self) -> None:
        await self.tunnel.stop()
        await self.server.process.stop()
        await self.installation.close()


def _normalize_origin(url: str) -> str:
    """Return the origin as a browser sends it: in lower case, and without the default port."""
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc}".removesuffix(":443" if parts.scheme == "https" else ":80")
