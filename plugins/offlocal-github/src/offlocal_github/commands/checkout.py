"""Read a checkout's branches and remotes from its files, as earlier parts of the command left them."""

import configparser
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from offlocal.plugin import UNKNOWN_TEXT, Invocation

_BRANCH_PREFIX = "refs/heads/"


class Checkout:
    def __init__(self, invocation: Invocation, directory: str | Path = ".") -> None:
        self._invocation = invocation
        root = (
            invocation.find_ancestor(".git/HEAD", ".git", start=directory) or invocation.directory / directory
        )
        self.root = root
        pointer = invocation.read_file(root / ".git")
        self._git_directory = root / (pointer or ".git").removeprefix("gitdir:").strip()
        common_path = invocation.read_file(self._git_directory / "commondir") or "."
        self._common_directory = self._git_directory / common_path.strip()

    @cached_property
    def _config(self) -> configparser.ConfigParser:
        config = configparser.ConfigParser(
            strict=False, interpolation=None, allow_no_value=True, delimiters="="
        )
        home = Path(self._invocation.variables.get("HOME") or Path.home())
        for path in (home / ".config/git/config", home / ".gitconfig", self._common_directory / "config"):
            # Indentation would make configparser read a line as the continuation of a value.
            with suppress(configparser.Error):  # A remote that is then missing counts as undetermined.
                config.read_string(re.sub(r"(?m)^[ \t]+", "", self._invocation.read_file(path) or ""))
        return config

    def get_setting(self, section: str, key: str) -> str | None:
        value = self._config.get(section, key, fallback=None)
        return value and value.strip('"')

    def add_setting(self, section: str, key: str, value: str) -> None:
        path = self._common_directory / "config"
        self._invocation.write_file(
            path, f"{self._invocation.read_file(path) or ''}\n[{section}]\n{key}={value}\n"
        )

    def list_remotes(self) -> list[str]:
        return [name[8:-1] for name in self._config.sections() if name.startswith('remote "')]

    def get_branch(self) -> str:
        """The current branch, or `HEAD` if none is checked out."""
        head = (self._invocation.read_file(self._git_directory / "HEAD") or UNKNOWN_TEXT).strip()
        return (
            head.removeprefix(f"ref: {_BRANCH_PREFIX}") if re.match(f"ref: |{UNKNOWN_TEXT}", head) else "HEAD"
        )

    def switch_branch(self, name: str) -> None:
        previous_path = self._git_directory / "offlocal-previous-branch"
        if name == "-":
            name = self._invocation.read_file(previous_path) or UNKNOWN_TEXT
        self._invocation.write_file(previous_path, self.get_branch())
        self._invocation.write_file(self._git_directory / "HEAD", f"ref: {_BRANCH_PREFIX}{name}\n")

    def list_branches(self) -> list[str]:
        directory = (self._common_directory / _BRANCH_PREFIX).resolve()
        paths = [path for path in self._invocation.list_files(directory, "**/*") if not path.is_dir()]
        packed_refs = self._invocation.read_file(self._common_directory / "packed-refs") or ""
        names = {path.relative_to(directory).as_posix() for path in paths if path.is_relative_to(directory)}
        return sorted(names.union(re.findall(rf" {_BRANCH_PREFIX}(\S+)", packed_refs)))

    def bind_commit(self, branch: str) -> None:
        """Read the branch's reference, so that an approval is bound to the commit that would be pushed."""
        if self._invocation.read_file(self._common_directory / _BRANCH_PREFIX / branch) is None:
            self._invocation.read_file(self._common_directory / "packed-refs")

    def find_default_repository(self) -> str:
        """The repository that `gh` picks."""
        if repository := self._invocation.variables.get("GH_REPO"):
            return repository
        remotes = self.list_remotes()
        resolved = [name for name in remotes if self.get_setting(f'remote "{name}"', "gh-resolved")]
        for name in (*resolved, "upstream", "github", "origin", *remotes):
            choice = self.get_setting(f'remote "{name}"', "gh-resolved") or ""
            if url := choice if "/" in choice else self.get_setting(f'remote "{name}"', "url"):
                return url
        return UNKNOWN_TEXT
