"""How an upstream is reached. A secret appears only as a reference, `${NAME}`."""

import ipaddress
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, model_validator

from offlocal.plugin import OfflocalError, quoted
from offlocal.redaction import find_secrets, is_secret_name

REFERENCE_PATTERN = re.compile(r"\$\{([^{}]*)\}")
# `__` separates a variable from its account.
VARIABLE_PATTERN = re.compile(r"(?!OFFLOCAL_)(?!.*__)[A-Za-z_][A-Za-z0-9_]*")
_HEADER_PATTERN = re.compile(r"[\w-]+", re.ASCII)
# Every child process needs these, so they cannot be treated as secrets.
SYSTEM_VARIABLES = frozenset(
    ("PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "PWD", "TMPDIR", "TEMP", "APPDATA", "USERPROFILE")
)
_MIN_SECRET_LENGTH = 8


def _build_union_schema(schema: dict[str, str]) -> WithJsonSchema:
    """For a field that may also be written as a list."""
    return WithJsonSchema({"anyOf": [schema, {"type": "array"}]})


class Launch(BaseModel):
    """One entry of `upstreams:` in config.yaml."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    command: Annotated[str | None, _build_union_schema({"type": "string"})] = Field(
        default=None, description="The program of a stdio server."
    )
    args: list[str] = Field(default=[], description="The program's arguments.")
    env: Annotated[dict[str, str], _build_union_schema({"type": "object"})] = Field(
        default={}, description="The program's variables. Write a secret as ${NAME}."
    )
    url: str | None = Field(default=None, description="The endpoint of a streamable HTTP server.")
    headers: dict[str, str] = Field(default={}, description="HTTP headers. Write a secret as ${NAME}.")
    accept_defaults: bool = Field(
        default=False, description="Answer the server's questions with their default values."
    )

    @model_validator(mode="before")
    @classmethod
    def _expand_short_forms(cls, data: Any) -> Any:
        """`command` may be a list with its arguments, and `env` a list of names."""
        if not isinstance(data, dict):
            return data
        data = {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}
        data |= {key: data[key].strip() for key in ("command", "url") if isinstance(data.get(key), str)}
        if isinstance(command := data.get("command"), list) and command and "args" not in data:
            data |= {"command": command[0], "args": command[1:]}
        if isinstance(data.get("env"), list):
            data["env"] = parse_assignments(map(str, data["env"]))
        return data

    @property
    def uses_oauth(self) -> bool:
        return self.url is not None and not self.list_variables()

    def list_variables(self) -> list[str]:
        """The secret variables that it refers to."""
        names = (name for text in self._list_texts() for name in REFERENCE_PATTERN.findall(text))
        return sorted(set(names) - SYSTEM_VARIABLES)

    def expand(self, get_value: Callable[[str], str]) -> Self:
        def expand_text(text: str) -> str:
            return REFERENCE_PATTERN.sub(lambda match: get_value(match[1]), text)

        return self.model_copy(
            update={
                "command": self.command and expand_text(self.command),
                "args": list(map(expand_text, self.args)),
                "env": {name: expand_text(value) for name, value in self.env.items()},
                "url": self.url and expand_text(self.url),
                "headers": {name: expand_text(value) for name, value in self.headers.items()},
            }
        )

    def describe(self) -> str:
        if self.url:
            words = [self.url, *(f"[{name}: {value}]" for name, value in self.headers.items())]
        else:
            words = [f"{name}={shlex.quote(value)}" for name, value in self.env.items()]
            words.append(shlex.join([self.command or "", *self.args]))
        return " ".join(words) + (" (accepts defaults)" if self.accept_defaults else "")

    def check(self) -> Self:
        """Raise `OfflocalError` unless it is complete and may be stored."""
        if bool(self.command) == bool(self.url):
            raise OfflocalError("An upstream needs either a command or a URL.", "Give one of them.")
        if self.url and (self.args or self.env):
            raise OfflocalError("args and env apply to a command.", "For a URL, send the token in a header.")
        if self.command and self.headers:
            raise OfflocalError("headers apply to a URL.", "For a command, pass the token in env.")
        check_settings(self.url, [self.command or "", *self.args], self.env, self.headers)
        return self

    def _list_texts(self) -> Iterator[str]:
        yield from (
            self.command or "",
            self.url or "",
            *self.args,
            *self.env.values(),
            *self.headers.values(),
        )


def build_launch(
    command: Sequence[str],
    url: str | None,
    variables: Sequence[str],
    *,
    bearer: str | None = None,
    headers: Sequence[str] = (),
    accept_defaults: bool = False,
) -> Launch:
    """From what a person typed. With a URL, a single variable is the bearer token."""
    if url and len(variables) == 1 and "=" not in variables[0] and not bearer:
        bearer, variables = variables[0], ()
    header_values = {
        name.strip(): value.strip() for name, _, value in (text.partition(":") for text in headers)
    }
    return Launch(
        command=command[0] if command else None,
        args=list(command[1:]),
        env=parse_assignments(variables),
        url=url,
        headers=header_values | ({"Authorization": f"Bearer ${{{bearer}}}"} if bearer else {}),
        accept_defaults=accept_defaults,
    ).check()


def parse_assignments(texts: Iterable[str]) -> dict[str, str]:
    """`NAME` alone passes that variable on as a secret, and `NAME=VALUE` sets a value that is not secret."""
    parts = (text.partition("=") for text in texts)
    return {name: value if separator else f"${{{name}}}" for name, separator, value in parts}


def holds_secret(name: str, text: str) -> bool:
    """Whether `text`, the value of a variable, header or option `name`, has a secret written into it."""
    if REFERENCE_PATTERN.search(text):
        return any(find_secrets(part) for part in REFERENCE_PATTERN.split(text)[::2])
    return bool(find_secrets(text)) or (len(text) >= _MIN_SECRET_LENGTH and is_secret_name(name))


def list_named_arguments(args: list[str]) -> Iterator[tuple[str, str, str]]:
    """For each argument: the option that it belongs to, its `--option=` prefix if any, and its value."""
    for previous, argument in zip(["", *args], args, strict=False):
        if argument.startswith("-"):
            option, separator, value = argument.partition("=")
            yield option.lstrip("-"), option + separator, value
        else:
            yield (
                previous.lstrip("-") if previous.startswith("-") and "=" not in previous else "",
                "",
                argument,
            )


def check_settings(
    url: str | None, args: list[str], env: Mapping[str, str], headers: Mapping[str, str]
) -> None:
    for name in env:
        _check_variable_name(name)
    for name in headers:
        if not _HEADER_PATTERN.fullmatch(name):
            raise OfflocalError("A header's name is not valid.", "Write a header as 'Name: value'.")
    values = [
        ("url", url or ""),
        *env.items(),
        *headers.items(),
        *((option, value) for option, _, value in list_named_arguments(args)),
    ]
    for name, text in [*(("", argument) for argument in args), *values]:
        if character := next((character for character in text if not character.isprintable()), None):
            raise OfflocalError(
                f"{f'The value of {quoted(name)}' if name else 'The command or an argument'} holds "
                f"the non-printable character U+{ord(character):04X}.",
                "Remove it, or retype the value.",
            )
    for name, value in values:
        if holds_secret(name, value):
            raise OfflocalError(
                f"The value of {quoted(name) if name else 'an argument'} looks like a secret, "
                "and settings are stored as plain text.",
                "Write ${NAME} in its place, in single quotes in a shell, and set that variable.",
            )
        for variable in REFERENCE_PATTERN.findall(value):
            _check_variable_name(variable)
    if url:
        _check_url(url)


def _check_variable_name(name: str) -> None:
    if not VARIABLE_PATTERN.fullmatch(name):
        raise OfflocalError(
            f"{quoted(name)} cannot be an upstream's variable.",
            "Use letters, digits and single underscores, and no OFFLOCAL_ prefix.",
        )


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port
    except ValueError:
        raise OfflocalError("The URL is not valid.", "Write it as https://HOST/PATH.") from None
    if not host or not (parts.scheme == "https" or (parts.scheme == "http" and _is_loopback(host))):
        raise OfflocalError("The URL must start with https://.", "http:// is accepted for localhost only.")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
