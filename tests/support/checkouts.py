"""Real git checkouts."""

import subprocess

_OPTIONS = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]


def run_git(directory, *arguments):
    return subprocess.check_output(["git", *_OPTIONS, *arguments], cwd=directory, encoding="utf-8")


def create_checkout(directory):
    directory.mkdir(parents=True)
    run_git(directory, "init", "-q")
    run_git(directory, "commit", "-q", "--allow-empty", "-m", "Start")
    return directory.resolve()
