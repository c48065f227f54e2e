"""Selects and reads the files to upload. Each is read once, so the scanned bytes are the sent bytes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from offlocal.plugin import OfflocalError, OutOfScope, quoted
from offlocal.redaction import is_sensitive_path
from offlocal_vercel.resource import VercelCall
from offlocal_vercel.upload.credentials import Finding, Severity, scan_file
from offlocal_vercel.upload.ignores import IgnoreRules, is_tooling_path, list_git_ignored_paths

MAX_FILES = 15_000
MAX_BYTES = 100 * 2**20

# Builds need no environment template, Compose file or test suite, so one with a credential is excluded.
_NON_BUILD_PATH = re.compile(
    r"(?:^|/)(?:\.env[^/]*|(?:docker-)?compose(?:[.-][^/]*)?\.ya?ml)$|\.(?:test|spec)\.[cm]?[jt]sx?$"
)


@dataclass
class Selection:
    files: dict[str, bytes] = field(default_factory=dict)
    excluded_paths: list[str] = field(default_factory=list)
    """Sensitive files and symbolic links that no ignore file lists, so the user may expect them."""
    findings: list[Finding] = field(default_factory=list)
    """The sample values and possible credentials in `files`, at most one for each file."""

    def add_file(self, name: str, content: bytes, finding: Finding | None) -> None:
        if finding and finding.severity > Severity.SAMPLE and _NON_BUILD_PATH.search(name):
            self.excluded_paths.append(name)
            return
        if finding and finding.severity is Severity.CERTAIN:
            # Excluding a source file would deploy a broken app.
            raise OfflocalError(
                f"{quoted(name)} contains a credential on line {finding.line_number}, "
                "so nothing was uploaded.",
                "Move it to a variable with set_vercel_env_var, or list the file in .vercelignore.",
            )
        self.files[name] = content
        if finding:
            self.findings.append(finding)


def select_files(call: VercelCall, directory: str) -> Selection:
    checkout, selection = call.checkout.resolve(), Selection()
    try:
        root = _resolve_root(checkout, directory)
        for path in _enforce_limits(_walk_files(call, checkout, root, selection.excluded_paths)):
            name = path.relative_to(root).as_posix()
            content = path.read_bytes()
            selection.add_file(name, content, scan_file(name, content, call.redactor))
    except OSError as error:
        raise OfflocalError(
            f"{error.filename} cannot be read ({error.strerror}).", "Fix that, or list it in .vercelignore."
        ) from None
    if not selection.files:
        raise OfflocalError(
            f"{quoted(directory)} contains no file that may be uploaded.",
            "Ignored files, sensitive files and links are excluded. Choose the app's source directory.",
        )
    return selection


def _resolve_root(checkout: Path, directory: str) -> Path:
    if Path.home().resolve().is_relative_to(checkout):
        raise OfflocalError(
            "offlocal was started in the home directory or a parent of it, which is not a checkout.",
            "Start it in the project's directory.",
        )
    relative_path = PureWindowsPath(directory)  # Parses both path separators and drive letters.
    is_relative = not (relative_path.anchor or ".." in relative_path.parts or "\0" in directory)
    if not is_relative or not (root := checkout.joinpath(*relative_path.parts).resolve()).is_relative_to(
        checkout
    ):
        raise OutOfScope(
            f"{quoted(directory)} could resolve outside the checkout.", "Give a relative path without '..'."
        )
    if not root.is_dir():
        raise OfflocalError(f"The checkout has no directory {quoted(directory)}.", "Correct the directory.")
    return root


def _walk_files(call: VercelCall, checkout: Path, root: Path, excluded_paths: list[str]) -> Iterator[Path]:
    """Walk from `checkout`, so that ignore files above `root` also apply."""
    skipped_paths = {call.home.resolve(), *list_git_ignored_paths(checkout, call.environ)}
    pending = (
        []
        if checkout in skipped_paths
        else [(checkout, [IgnoreRules(".gitignore"), IgnoreRules(".vercelignore")])]
    )
    while pending:
        directory, parent_rules = pending.pop()
        rules = [rule_set.enter_directory(directory) for rule_set in parent_rules]
        for path in sorted(directory.iterdir()):
            name, is_directory = path.relative_to(checkout).as_posix(), path.is_dir()
            if not (path.is_relative_to(root) or root.is_relative_to(path)):
                continue
            if (
                path in skipped_paths
                or is_tooling_path(name)
                or any(rule_set.is_ignored(path, is_directory=is_directory) for rule_set in rules)
            ):
                continue
            if is_sensitive_path(name) or path.is_symlink() or path.resolve() != path:
                excluded_paths.append(name)
            elif is_directory:
                pending.append((path, rules))
            elif path.is_file():
                yield path


def _enforce_limits(paths: Iterator[Path]) -> list[Path]:
    selected_paths, total_bytes = [], 0
    for path in paths:
        selected_paths.append(path)
        total_bytes += path.stat().st_size
        if len(selected_paths) > MAX_FILES or total_bytes > MAX_BYTES:
            raise OfflocalError(
                f"An upload takes at most {MAX_FILES:,} files and {MAX_BYTES // 2**20} MiB.",
                "List what the build does not need in .vercelignore, or deploy a git ref.",
            )
    return sorted(selected_paths)
