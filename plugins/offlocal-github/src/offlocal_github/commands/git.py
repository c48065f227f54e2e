"""`git push`, and the git commands that decide what a later push would do."""

import re
from collections.abc import Iterator
from pathlib import Path

from offlocal.plugin import UNKNOWN_TEXT, CommandEffect, CommandOptions, Invocation, is_unknown

from .checkout import Checkout
from .targets import build_branch_target, parse_repository

_PUSH_VALUE_OPTIONS = "--repo -o --push-option --receive-pack --exec"
_NEW_BRANCH_OPTIONS = ("-b", "-B", "-c", "-C", "--create", "--orphan")
_CURRENT_BRANCH_QUERIES = (
    "branch --show-current",
    "rev-parse --abbrev-ref HEAD",
    "symbolic-ref --short HEAD",
)


def describe_git(invocation: Invocation) -> Iterator[CommandEffect]:
    global_options = CommandOptions(invocation.arguments, "-C -c --git-dir --work-tree", max_operands=0)
    command, *arguments = global_options.remainder or [""]
    checkout = Checkout(invocation, Path(*global_options.get_all("-C")))
    if command == "push":
        yield from _describe_push(invocation, checkout, CommandOptions(arguments, _PUSH_VALUE_OPTIONS))
    elif command in ("checkout", "switch"):
        _track_switch(invocation, checkout, arguments)
    elif " ".join(global_options.remainder) in _CURRENT_BRANCH_QUERIES:
        invocation.set_output(f"{checkout.get_branch()}\n")
    elif global_options.remainder == ["rev-parse", "--show-toplevel"]:
        invocation.set_output(f"{checkout.root}\n")
    else:
        match global_options.remainder:
            case ["remote", "add" | "set-url", *_, name, url]:
                checkout.add_setting(f'remote "{name}"', "url", url)
            case ["branch", "-m" | "-M", name]:
                checkout.switch_branch(name)


def _track_switch(invocation: Invocation, checkout: Checkout, arguments: list[str]) -> None:
    options = CommandOptions(arguments, " ".join(_NEW_BRANCH_OPTIONS))
    name = options.get_operand(0)
    if new_name := options.get(*_NEW_BRANCH_OPTIONS):
        checkout.switch_branch(new_name)
    elif options.has("-t", "--track"):
        checkout.switch_branch(name.partition("/")[2])
    elif len(options.operands) == 1 and not options.remainder:
        # With a path, `git checkout` restores files and stays on its branch.
        is_path = name not in checkout.list_branches() and (invocation.directory / name).exists()
        checkout.switch_branch(checkout.get_branch() if is_path else name)


def _describe_push(
    invocation: Invocation, checkout: Checkout, options: CommandOptions
) -> Iterator[CommandEffect]:
    branch = checkout.get_branch()
    section = f'branch "{branch}"'
    remote, *refspecs = [*options.operands, *options.remainder] or [
        options.get("--repo")
        or checkout.get_setting(section, "pushremote")
        or checkout.get_setting("remote", "pushdefault")
        or checkout.get_setting(section, "remote")
        or "origin"
    ]
    remote_section = f'remote "{remote}"'
    url = checkout.get_setting(remote_section, "pushurl") or checkout.get_setting(remote_section, "url")
    url = url or (remote if re.search(r"[/:]|^\.", remote) else UNKNOWN_TEXT)
    repository = parse_repository(url)
    is_mapped = any(
        peer.resource.has_full_name(repository or "") for peer in invocation.list_mappings("github")
    )
    # An SSH alias can stand for github.com, so a mapped name counts on any host, though not in a local path.
    if not (is_unknown(url) or "github" in url or (is_mapped and ":" in url)):
        return
    for refspec in refspecs or _list_default_refspecs(checkout, options, remote_section):
        source, separator, destination = refspec.removeprefix("+").partition(":")
        source = branch if source in ("HEAD", "@") else source
        destination = re.sub(r"^(?:refs/)?heads/", "", destination or source)
        target, is_deployed = build_branch_target(invocation, repository, destination)
        if options.has("-n", "--dry-run"):
            yield CommandEffect("git push --dry-run", "read", target)
        elif options.has("-d", "--delete", "--prune", "--mirror") or (separator and not source):
            yield CommandEffect("git push, deleting a branch", "delete", target)
        else:
            checkout.bind_commit(source)
            is_forced = refspec.startswith("+") or options.has("-f", "--force", "--force-with-lease")
            summary = "git push --force" if is_forced else "git push"
            yield CommandEffect(summary, "write", target, affects_environment=is_deployed)


def _list_default_refspecs(checkout: Checkout, options: CommandOptions, remote_section: str) -> list[str]:
    mode, branch = checkout.get_setting("push", "default"), checkout.get_branch()
    if options.has("--all", "--branches", "--mirror") or mode == "matching":
        return checkout.list_branches() or [UNKNOWN_TEXT]
    if options.has("--tags"):
        return ["refs/tags"]
    if refspec := checkout.get_setting(remote_section, "push"):
        return [refspec]
    upstream = checkout.get_setting(f'branch "{branch}"', "merge")
    return [f"{branch}:{upstream}" if upstream and mode in ("upstream", "tracking") else branch]
