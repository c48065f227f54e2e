"""Read a secret from a hidden prompt or stdin, never from an argument, which other processes can see."""

import os
import select
import sys
lazy import termios
lazy import tty

import click

from offlocal.cli import common
from offlocal.errors import OfflocalError
from offlocal.utils.files import decode_text

_MAX_BYTES = 64_000
_ENTER = (b"\n", b"\r")
_END_OF_INPUT, _ERASE_ALL, _ERASE = b"\x04", "\x15", "\x7f\b"
_PASTE_PAUSE_SECONDS = 0.1

# Accepted only to be rejected, because click's own error would print the value.
extra_arguments_parameter = click.argument("extra_arguments", nargs=-1, metavar="")


def reject_extra_arguments(extra_arguments: object) -> None:
    if extra_arguments:
        raise OfflocalError(
            "A value is never taken from the command line, where your shell's history keeps it.",
            "Leave it out, and type it at the prompt or pipe it in.",
        )


def read_secret(name: str) -> str:
    if common.is_interactive():
        value, _ = decode_text(prompt_hidden(f"{name} (hidden)").encode(), "The input", _MAX_BYTES)
    else:
        value = common.read_stdin(_MAX_BYTES).removesuffix("\n").removesuffix("\r")
    if not value.strip():
        raise OfflocalError(f"No value was given for {name}.", "Type it at the prompt or pipe it in.")
    return value


def prompt_hidden(label: str) -> str:
    """A terminal's own line editing would truncate a pasted key at its first line or 1,024 bytes."""
    if sys.platform == "win32" or not sys.stdin.isatty():
        return str(click.prompt(label, hide_input=True, err=True))
    descriptor = sys.stdin.fileno()
    saved_attributes = termios.tcgetattr(descriptor)
    try:
        tty.setcbreak(descriptor)
        click.echo(f"{label}: ", nl=False, err=True)
        data = _read_until_enter(descriptor)
    finally:
        termios.tcsetattr(descriptor, termios.TCSAFLUSH, saved_attributes)
        click.echo(err=True)
    return _apply_line_editing(data.decode(sys.stdin.encoding, "replace"))


def _read_until_enter(descriptor: int) -> bytes:
    data = b""
    while not data.endswith(_ENTER) or select.select([descriptor], [], [], _PASTE_PAUSE_SECONDS)[0]:
        chunk = os.read(descriptor, 4096)
        data += chunk.removesuffix(_END_OF_INPUT)
        if not chunk or chunk.endswith(_END_OF_INPUT):
            break
    return data


def _apply_line_editing(text: str) -> str:
    characters: list[str] = []
    for character in text.rpartition(_ERASE_ALL)[2].replace("\r", "\n").removesuffix("\n"):
        if character in _ERASE:
            del characters[-1:]
        else:
            characters.append(character)
    return "".join(characters)
