"""The base of a provider's resource model."""

from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from offlocal.plugin.call import Environment


class Resource(BaseModel):
    """What a mapping points at. Fields are shown in camelCase and read in snake_case too."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        extra="forbid",
        frozen=True,
        defer_build=True,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
    )

    def fields(self) -> dict[str, Any]:
        """The fields that are set, with camelCase names."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)

    def label(self) -> str:
        """A short name for previews and the audit log."""
        return " ".join(str(value) for value in self.fields().values())

    def canonical_keys(self, environment: Environment) -> set[str]:
        """Keys for what this mapping can change, as far as its fields tell.

        Mappings that share a key share the strictest of their policies. Where one thing has both a
        name and an id, the `identify` hook adds the other spellings.
        """
        return {self.label()}

    def get_account_keys(self, account: str | None) -> set[str]:
        """Further canonical keys, for a resource that the account selects, such as a database URL does."""
        return set()

    def requires_person(self) -> bool:
        """Whether no agent may map this, because it selects a command or a credential's destination."""
        return False

    def get_source_branch(self) -> str | None:
        """For a source repository, the mapped branch. It is the default for `Environment.branch`."""
        return None

    def is_live(self) -> bool:
        """Whether every change here has effects in the real world, such as moving money."""
        return False

    def credential_variables(self) -> tuple[str, ...] | None:
        """The variables that may hold this resource's credential, if not all of the provider's."""
        return None
