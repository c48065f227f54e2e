"""Find a provider's credential for one account: in the process environment, else in the keyring."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from offlocal.auth.keyring import Keyring
from offlocal.errors import MissingCredential, OfflocalError, quoted
from offlocal.plugin import ProviderSpec
from offlocal.redaction import Redactor

_ACCOUNT_PATTERN = re.compile(r"[a-z0-9]{1,40}(-[a-z0-9]{1,40}){0,7}")
# What a client passes on when a variable in its config is not set: ${X}, ${env:X}, $X, %X% or {env:X}.
_PLACEHOLDER_PATTERN = re.compile(r"\$\{[\w:.-]+\}|\$[A-Z_][A-Z0-9_]*|%[A-Za-z_]\w*%|\{env:\w+\}")
_OWN_SECRET_VARIABLES = (
    "HTTP_AUTH_TOKEN",
    "OFFLOCAL_DATABASE_URL",
    "OFFLOCAL_WEBHOOK_URL",
    "OFFLOCAL_TOKEN",
    "CONTROL_PLANE_API_KEY",
)


def normalize_account(text: str) -> str:
    """An account has one spelling, so that two names never share a variable."""
    name = text.strip().lower().replace("_", "-")
    if not _ACCOUNT_PATTERN.fullmatch(name):
        raise OfflocalError(
            f"{quoted(text)} cannot be an account name.", "Use letters, digits and hyphens, as in client-a."
        )
    return name


def get_account_variable(variable: str, account: str | None) -> str:
    return f"{variable}__{account.upper().replace('-', '_')}" if account else variable


def format_login_command(provider: str, account: str | None) -> str:
    return f"offlocal login {provider}" + (f" --account {account}" if account else "")


class Credentials:
    def __init__(self, environ: Mapping[str, str], providers: Iterable[ProviderSpec]) -> None:
        self.keyring = Keyring()
        self._environ = environ
        self._variables = {variable for spec in providers for variable in spec.credentials}
        self._registered_secrets: set[str] = set()

    @cached_property
    def redactor(self) -> Redactor:
        """Masks the credentials of every provider and account."""
        return self.build_redactor()

    @cached_property
    def public_environ(self) -> dict[str, str]:
        return {name: value for name, value in self._environ.items() if not self._is_secret(name)}

    @property
    def has_any(self) -> bool:
        """Not cached, because a person may log in while the server runs."""
        return bool(self.list_accounts(self._variables))

    def add_provider(self, spec: ProviderSpec) -> None:
        self._variables.update(spec.credentials)
        vars(self).pop("public_environ", None)
        for name in self._environ:
            if name.partition("__")[0] in spec.credentials and (value := self._get_value(name)):
                self.register_secret(value)

    def build_redactor(self, *extra_secrets: str) -> Redactor:
        secrets = [self._get_value(name) for name in self._environ if self._is_secret(name)]
        return Redactor(filter(None, (*secrets, *self._registered_secrets, *extra_secrets)))

    def register_secret(self, value: str) -> None:
        """Mask `value` in everything that this process outputs from now on."""
        if value not in self._registered_secrets:
            self._registered_secrets.add(value)
            self.redactor.add(value)

    def find(self, variable: str, account: str | None) -> str | None:
        name = get_account_variable(variable, account)
        if value := self._get_value(name):
            return value
        stored_value = self.keyring.get(name)
        if stored_value and variable in self._variables:
            self.register_secret(stored_value)
        return stored_value

    def require(self, spec: ProviderSpec, variables: Sequence[str], account: str | None) -> str:
        for variable in variables:
            if value := self.find(variable, account):
                if not (value.isascii() and value.isprintable()):
                    raise MissingCredential(
                        f"{get_account_variable(variable, account)} holds a character that no token has.",
                        "Copy the token again, without line breaks or quotation marks.",
                    )
                return value
        names = " or ".join(self.get_variable_names(variables, account))
        login_command = format_login_command(spec.name, account)
        raise MissingCredential(
            f"{spec.title} has no credential: {self.describe_missing(variables, account)}",
            f"A person sets {names} in the MCP server's environment, or runs `{login_command}`.",
        )

    def describe_missing(self, variables: Sequence[str], account: str | None) -> str:
        names = self.get_variable_names(variables, account)
        for name in names:
            if _PLACEHOLDER_PATTERN.fullmatch(placeholder := self._environ.get(name, "").strip()):
                return (
                    f"{name} is the unexpanded placeholder {placeholder}, which the client has no value for."
                )
        return f"{' or '.join(names)} is not set."

    @staticmethod
    def get_variable_names(variables: Sequence[str], account: str | None) -> list[str]:
        return [get_account_variable(variable, account) for variable in variables]

    def list_accounts(self, variables: Iterable[str]) -> list[str | None]:
        """The accounts that have one of `variables`, with None for the default account. Reads no value."""
        requested_variables = set(variables)
        names = [
            name
            for name in self._environ
            if name.partition("__")[0] in requested_variables and self._get_value(name)
        ] + self.keyring.list_names()
        parts = (name.partition("__") for name in names)
        suffixes = sorted({suffix for variable, _, suffix in parts if variable in requested_variables})
        return [suffix.lower().replace("_", "-") or None for suffix in suffixes]

    def _get_value(self, name: str) -> str:
        """An unexpanded placeholder counts as not set, so that it is never sent."""
        value = self._environ.get(name, "").strip()
        return "" if _PLACEHOLDER_PATTERN.fullmatch(value) else value

    def _is_secret(self, name: str) -> bool:
        return name.partition("__")[0] in self._variables or name in _OWN_SECRET_VARIABLES
