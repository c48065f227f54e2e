"""The checkouts for which the shell hook was installed, and the home of each.

A client has one hook in the user's own config, because a hook in a checkout's config does not apply in
its subdirectories or worktrees, and two hooks would use an approval twice.
"""

import json
from pathlib import Path

from offlocal.utils.home import get_user_data_directory

USER_SCOPE = ""
"""The key of an installation for every directory."""

type HookRegistry = dict[str, dict[str, str]]
"""By client and by checkout, the home."""


def get_hook_registry_path() -> Path:
    return get_user_data_directory() / "hooks.json"


def load_hook_registry() -> HookRegistry:
    try:
        registry = json.loads(get_hook_registry_path().read_bytes())
        return {client: dict(homes) for client, homes in registry.items()}
    except OSError, ValueError, TypeError, AttributeError:
        return {}
