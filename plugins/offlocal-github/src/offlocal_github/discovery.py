"""Repositories that could be mapped: the checkout's remotes, and those that the token lists."""

import asyncio
import re
import subprocess
from urllib.parse import urlsplit

from offlocal.plugin import Call, Candidate

from .api import provider
from .resource import NAME_PATTERN, OWNER_PATTERN

_SCP_PATTERN = re.compile(r"(?:[^/]*@)?([^/:@]+):(?!//)/?(.*)")
_URL_PATTERN = re.compile(
    r"(https?|git|(?:git\+)?ssh)://(?:[^/]*@)?([^/:@]+)(?::[0-9]*)?/(.*)", re.IGNORECASE
)
# People with several accounts give each an alias in their SSH configuration, such as github.com-work.
_SSH_ALIAS = re.compile(r"github(\.com)?([-_][\w-]+)?")
_HOSTS = ("github.com", "www.github.com", "ssh.github.com")


@provider.linked
async def find_linked(call: Call[None]) -> list[Candidate]:
    remotes = await asyncio.to_thread(_run_git, call, "remote", "--verbose")
    gh_defaults = await asyncio.to_thread(
        _run_git, call, "config", "--get-regexp", r"^remote\..*\.gh-resolved$"
    )
    enterprise_host = (urlsplit(call.environ.get("OFFLOCAL_GITHUB_API_URL", "")).hostname or "").removeprefix(
        "api."
    )
    urls = re.findall(r"^(\S+)\t(\S+) \(fetch\)", remotes, re.MULTILINE)
    urls.sort(key=lambda pair: (f"remote.{pair[0]}.gh-resolved base" not in gh_defaults, pair[0] != "origin"))
    candidates: dict[str, Candidate] = {}
    for remote, url in urls:
        if name := parse_remote_url(url, enterprise_host):
            candidates.setdefault(
                name.lower(), _build_candidate(name, f"git remote {remote}", linked=not candidates)
            )
    return list(candidates.values())


@provider.discover
async def discover_repositories(call: Call[None]) -> list[Candidate]:
    repositories = await call.http.get("/user/repos", params={"sort": "pushed", "per_page": 30})
    source = "recently pushed repositories"
    return [
        _build_candidate(repository["full_name"], source, linked=False)
        for repository in repositories
        if not repository.get("archived")
    ]


def parse_remote_url(url: str, enterprise_host: str = "") -> str | None:
    """The owner/name of a GitHub remote. Nothing else of the URL is kept, since it may hold a token."""
    if match := _URL_PATTERN.fullmatch(url):
        scheme, host, path = match.groups()
    elif match := _SCP_PATTERN.fullmatch(url):
        scheme, host, path = "ssh", *match.groups()
    else:
        return None
    host, name = host.lower(), path.rstrip("/").removesuffix(".git")
    is_github_host = host in (*_HOSTS, enterprise_host) or (
        "ssh" in scheme.lower() and _SSH_ALIAS.fullmatch(host)
    )
    return name if is_github_host and re.fullmatch(f"{OWNER_PATTERN}/{NAME_PATTERN}", name) else None


def _build_candidate(full_name: str, source: str, *, linked: bool) -> Candidate:
    owner, _, repo = full_name.partition("/")
    return Candidate(name=full_name, resource={"owner": owner, "repo": repo}, source=source, linked=linked)


def _run_git(call: Call[None], *arguments: str) -> str:
    """Return git's stdout, or "" if git cannot run. git resolves worktrees, includes and URL rewrites."""
    try:
        return subprocess.run(
            ["git", "-C", str(call.checkout), *arguments],
            env=call.environ,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=5,
        ).stdout
    except OSError, subprocess.TimeoutExpired:
        return ""
