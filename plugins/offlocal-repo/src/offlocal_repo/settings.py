"""The mode and the limits, which only the process environment sets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from offlocal.plugin import OfflocalError, read_choice, read_number

MODES = ("read", "write", "test")  # Each includes the ones before it.


@dataclass(frozen=True)
class Settings:
    mode: str
    max_file_bytes: int
    max_patch_bytes: int
    max_search_results: int
    max_output_bytes: int
    allow_dirty: bool
    test_timeout_seconds: float

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> Settings:
        boolean_choices = ["false", "true", "0", "1", "no", "yes", "off", "on"]
        return cls(
            mode=read_choice(environ, "MCP_MODE", MODES),
            max_file_bytes=int(read_number(environ, "MAX_FILE_BYTES", 200_000, least=1)),
            max_patch_bytes=int(read_number(environ, "MAX_PATCH_BYTES", 200_000, least=1)),
            max_search_results=int(read_number(environ, "MAX_SEARCH_RESULTS", 50, least=1)),
            max_output_bytes=int(read_number(environ, "MAX_OUTPUT_BYTES", 20_000, least=1)),
            allow_dirty=read_choice(environ, "ALLOW_DIRTY_WORKTREE", boolean_choices)
            in boolean_choices[1::2],
            test_timeout_seconds=read_number(environ, "TEST_TIMEOUT_MAX", 300, least=1),
        )


def is_enabled(environ: Mapping[str, str], _checkout: Path) -> bool:
    return bool(environ.get("REPO_ROOT") or environ.get("MCP_MODE"))


def require_mode(required_mode: str) -> Callable[[Mapping[str, str]], str | None]:
    def explain_unavailability(environ: Mapping[str, str]) -> str | None:
        try:
            mode = read_choice(environ, "MCP_MODE", MODES)
        except OfflocalError as error:
            return str(error)
        if MODES.index(mode) >= MODES.index(required_mode):
            return None
        return f"MCP_MODE is {mode}. A person can restart the server with MCP_MODE={required_mode}."

    return explain_unavailability
