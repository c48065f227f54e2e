"""Read the discovery files of running apps. Nothing is cached, so a restarted app is found at once."""

import ipaddress
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from offlocal_runtime.registration import DIRECTORY_VARIABLE, DISCOVERY_DIRECTORY, DISCOVERY_FILE, is_running

MAX_FILE_BYTES = 1_000_000
MAX_SEARCH_DEPTH = 2
"""How far below a checkout's root another server's file is looked for, as in `apps/api`."""


@dataclass(frozen=True)
class Process:
    name: str
    pid: int
    url: str
    token: str = field(repr=False)
    started: float
    dialect: str | None
    database: str | None


@dataclass
class DiscoveryResult:
    running: list[Process] = field(default_factory=list)
    """Newest first."""
    ended: list[dict[str, Any]] = field(default_factory=list)
    """`name`, `pid` and the `errors` that each left."""
    problems: list[str] = field(default_factory=list)


def is_enabled(environ: Mapping[str, str], checkout: Path) -> bool:
    # The directory outlives the app, so the tool list does not change at every restart.
    return (
        bool(environ.get(DIRECTORY_VARIABLE))
        or (checkout / DISCOVERY_DIRECTORY).is_dir()
        or any(_iterate_discovery_files(checkout))
    )


def discover_processes(checkout: Path, environ: Mapping[str, str]) -> DiscoveryResult:
    root = checkout / environ.get(DIRECTORY_VARIABLE, "")
    discovery, visited_pids = DiscoveryResult(), set()
    for path in _iterate_discovery_files(root):
        relative_path = path.relative_to(root).as_posix()
        try:
            entry = _read_entry(path)
            if entry["pid"] in visited_pids:
                continue
            visited_pids.add(entry["pid"])
            if isinstance(entry.get("errors"), list):
                discovery.ended.append(entry)
            elif is_running((process := _parse_process(entry, path)).pid):
                discovery.running.append(process)
            else:
                discovery.problems.append(f"{relative_path} is stale: process {entry['pid']} has ended.")
        except FileNotFoundError:  # Its app has just stopped.
            continue
        except (OSError, ValueError) as error:
            discovery.problems.append(f"{relative_path} cannot be used: {error}.")
    discovery.running.sort(key=lambda process: -process.started)
    return discovery


def _iterate_discovery_files(root: Path) -> Iterator[Path]:
    yield from sorted(root.glob(f"{DISCOVERY_DIRECTORY}/*/{DISCOVERY_FILE}"))
    # Outside a checkout the directory may be the whole disk.
    for directory in _iterate_directories(root, MAX_SEARCH_DEPTH if (root / ".git").exists() else 0):
        if os.path.isfile(directory / DISCOVERY_FILE):  # noqa: PTH113 - Path.is_file raises on a permission error.
            yield directory / DISCOVERY_FILE


def _iterate_directories(directory: Path, depth: int) -> Iterator[Path]:
    yield directory
    if depth:
        with suppress(OSError), os.scandir(directory) as entries:
            for entry in entries:
                if (
                    entry.is_dir(follow_symlinks=False)
                    and entry.name[0] != "."
                    and entry.name != "node_modules"
                ):
                    yield from _iterate_directories(directory / entry.name, depth - 1)


def _read_entry(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES} bytes")
    try:
        entry = json.loads(path.read_bytes())
    except ValueError, RecursionError:
        raise ValueError("it is not JSON") from None
    if not isinstance(entry, dict):
        raise ValueError("it needs a pid, a url and a token")
    if not (pid := re.fullmatch(r"([1-9][0-9]{0,9})(?:\.0)?", str(entry.get("pid")))):
        raise ValueError("its pid is missing or not a positive integer")
    entry["pid"] = int(pid[1])
    entry["name"] = str(entry.get("name") or path.parent.name)
    return entry


def _parse_process(entry: dict[str, Any], path: Path) -> Process:
    url, token, started = entry.get("url"), entry.get("token"), entry.get("started")
    if not isinstance(token, str) or not re.fullmatch(r"[!-~]{1,4096}", token):
        raise ValueError("its token is missing or malformed")
    if not isinstance(url, str) or not _is_loopback(url):
        raise ValueError("its url must be http:// on 127.0.0.1, [::1] or localhost")
    started = started if isinstance(started, float) else path.stat().st_mtime
    dialect = entry["dialect"] if entry.get("dialect") in ("postgres", "mysql", "sqlite") else None
    return Process(
        entry["name"], entry["pid"], url, token, started, dialect, dialect and str(entry.get("database"))
    )


def _is_loopback(url: str) -> bool:
    # The pattern is strict enough that all URL parsers agree on the host.
    if not re.fullmatch(r"http://(localhost|[0-9.]+|\[::1\]):[0-9]{1,5}(/[\w./~-]*)?", url, re.ASCII):
        return False
    try:
        parts = urlsplit(url)
        host = parts.hostname or ""
        return bool(parts.port) and (host == "localhost" or ipaddress.ip_address(host).is_loopback)
    except ValueError:
        return False
