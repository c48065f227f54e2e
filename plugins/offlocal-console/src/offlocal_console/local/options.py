"""The server's settings that the console offers. Each is one variable of the server's environment."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from offlocal.plugin import OfflocalError, find_git_root, quoted, read_choice, read_number
from offlocal.services import Installation

HTTP = "streamable-http"
_BOOLEAN_CHOICES = ("false", "true")


@dataclass(frozen=True)
class Option:
    variable: str
    placeholder: str = ""
    """Shown while it is unset. The server holds the real default."""
    choices: tuple[str, ...] = ()
    is_number: bool = False


BASIC = (
    Option("REPO_ROOT"),
    Option("MCP_MODE", choices=("read", "write", "test")),
    Option("MCP_TRANSPORT", choices=("stdio", HTTP)),
)
REPOSITORY = (
    Option("MAX_FILE_BYTES", "200000", is_number=True),
    Option("MAX_PATCH_BYTES", "200000", is_number=True),
    Option("MAX_SEARCH_RESULTS", "50", is_number=True),
    Option("MAX_OUTPUT_BYTES", "20000", is_number=True),
    Option("TEST_TIMEOUT_MAX", "300", is_number=True),
    Option("ALLOW_DIRTY_WORKTREE", choices=_BOOLEAN_CHOICES),
    Option("OFFLOCAL_TOOLS", choices=("default", "all", "minimal")),
)
NETWORK = (
    Option("HTTP_HOST", "127.0.0.1"),
    Option("HTTP_PORT", "8000", is_number=True),
    Option("HTTP_PATH", "/mcp"),
    Option("HTTP_MAX_REQUEST_BYTES", "262144", is_number=True),
    Option("HTTP_ALLOWED_HOSTS"),
    Option("HTTP_ALLOWED_ORIGINS"),
    Option("HTTP_JSON_RESPONSE", choices=_BOOLEAN_CHOICES),
    Option("HTTP_STATELESS", choices=_BOOLEAN_CHOICES),
)
ALL = (*BASIC, *REPOSITORY, *NETWORK)
VARIABLES = tuple(option.variable for option in ALL)


def validate_variables(installation: Installation, variables: Mapping[str, str]) -> dict[str, str]:
    """Return the variables that are set, or raise the error that the server would raise."""
    values = {name: variables[name] for name in VARIABLES if variables.get(name)}
    for option in ALL:
        if option.choices:
            read_choice(values, option.variable, option.choices)
        elif option.is_number:
            read_number(values, option.variable, 1, least=1)
    installation.mcp_server.resolve_http_endpoint(values)
    if "REPO_ROOT" in values:
        values["REPO_ROOT"] = str(_resolve_repository(installation, values["REPO_ROOT"]))
    return values


def _resolve_repository(installation: Installation, path: str) -> Path:
    try:
        root = (installation.checkout / Path(path).expanduser()).resolve()
        if root.is_dir() and find_git_root(root):
            return root
    except OSError, RuntimeError, ValueError:
        pass
    raise OfflocalError(f"{quoted(path)} is not a directory of a git checkout.", "Give its full path.")
