"""What `git push`, `gh` and requests to GitHub's API would do. For the shell hook."""

from offlocal.plugin import CommandSpec, Program

from .gh import describe_gh
from .git import describe_git
from .requests import describe_request


def build_command_spec() -> CommandSpec:
    return CommandSpec(
        programs=[Program(["gh"], describe_gh), Program(["git"], describe_git, keywords=["push"])],
        hosts=["api.github.com", "uploads.github.com"],
        describe_request=describe_request,
    )
