"""The resource model of a GitHub mapping."""

import re
from typing import Any

from pydantic import Field, field_validator, model_validator

from offlocal.plugin import Environment, Resource

from .arguments import Ref

OWNER_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}"
NAME_PATTERN = r"(?!\.\.?$)[A-Za-z0-9_.-]{1,100}"


class Repository(Resource):
    owner: str = Field(description="The user or organization, as in github.com/OWNER/repo.")
    repo: str = Field(description="The repository's name, as in github.com/owner/REPO.")
    branch: Ref | None = Field(default=None, description="The branch that this environment is deployed from.")

    def get_source_branch(self) -> str | None:
        return self.branch

    @model_validator(mode="before")
    @classmethod
    def _split_full_name(cls, fields: Any) -> Any:
        if not (isinstance(fields, dict) and isinstance(fields.get("repo"), str)):
            return fields
        match fields["repo"].strip().removesuffix(".git").split("/"):
            case [repo]:
                return {**fields, "repo": repo}
            case [owner, repo] if str(fields.get("owner") or owner).lower() == owner.lower():
                return {**fields, "owner": owner, "repo": repo}
        return fields

    @field_validator("owner")
    @classmethod
    def _validate_owner(cls, owner: str) -> str:
        if not re.fullmatch(OWNER_PATTERN, owner):
            raise ValueError("expected a user's or organisation's name, as acme is in acme/crm")
        return owner

    @field_validator("repo")
    @classmethod
    def _validate_repo(cls, repo: str) -> str:
        if not re.fullmatch(NAME_PATTERN, repo):
            raise ValueError("expected owner/name as in acme/crm, or the name alone beside owner")
        return repo

    @property
    def full_name(self) -> str:
        return f"{self.owner}/{self.repo}"

    def has_full_name(self, full_name: str) -> bool:
        return full_name.lower() == self.full_name.lower()

    def label(self) -> str:
        return f"{self.full_name}@{self.branch}" if self.branch else self.full_name

    def canonical_keys(self, environment: Environment) -> set[str]:
        # No branch: issues, secrets and workflows belong to the whole repository.
        return {self.full_name.lower()}
