"""The rules that keep a file out of an upload."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from offlocal.plugin import OfflocalError, find_git_root

# Matched in lower case. A negation in an ignore file does not override this list.
_TOOLING_PATHS = GitIgnoreSpec.from_lines(
    [
        *(".git", ".hg", ".svn", ".jj", ".vercel", ".now", ".offlocal", ".gitignore", ".vercelignore"),
        *("node_modules", ".next", ".cache", ".turbo", "__pycache__", ".venv", "venv", ".ds_store", "*.swp"),
        *(".idea", ".vscode", ".cursor", ".claude", ".codex", ".docker", ".gemini", "**/supabase/.temp"),
        *(".github/workflows", ".circleci", ".gitlab-ci.yml", ".devcontainer"),
    ]
)


def is_tooling_path(name: str) -> bool:
    return _TOOLING_PATHS.match_file(name.lower())


@dataclass(frozen=True)
class IgnoreRules:
    """The ignore files of one name that apply in a directory, innermost first."""

    name: str
    layers: tuple[tuple[Path, GitIgnoreSpec], ...] = ()

    def enter_directory(self, directory: Path) -> IgnoreRules:
        ignore_file = directory / self.name
        if not ignore_file.is_file():
            return self
        try:
            text = ignore_file.read_text(encoding="utf-8-sig")
            if "\0" in text:
                raise ValueError
            spec = GitIgnoreSpec.from_lines(text.splitlines())
        except ValueError:
            raise OfflocalError(
                f"{ignore_file} is not UTF-8 text or contains an invalid pattern, so nothing was uploaded.",
                "Correct it and save it as UTF-8.",
            ) from None
        return IgnoreRules(self.name, ((directory, spec), *self.layers))

    def is_ignored(self, path: Path, *, is_directory: bool) -> bool:
        for directory, spec in self.layers:
            is_match = spec.check_file(path.relative_to(directory).as_posix() + "/" * is_directory).include
            if is_match is not None:
                return is_match
        return False


def list_git_ignored_paths(checkout: Path, environ: Mapping[str, str]) -> set[Path]:
    """Ask git, which also applies global rules, `.git/info/exclude` and ignore files above `checkout`."""
    if find_git_root(checkout) is None:
        return set()
    # Disable `core.fsmonitor`, with which the repository's configuration could run a program.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored"]
    try:
        process = subprocess.run(
            [*command, "--exclude-standard", "--directory"],
            cwd=checkout,
            env={"PATH": os.environ.get("PATH", os.defpath), **environ},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
            check=True,
        )
    except OSError, subprocess.SubprocessError:
        raise OfflocalError(
            "git could not list the checkout's ignored files, so nothing was uploaded.",
            "Make sure that `git status` works in the checkout.",
        ) from None
    return {checkout / os.fsdecode(name) for name in process.stdout.split(b"\0") if name}
