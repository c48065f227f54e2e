"""The resource model of a Vercel mapping."""

from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, Field

from offlocal.plugin import Call, Environment, Id, Resource

Json = dict[str, Any]
Branch = Annotated[str, Field(pattern=r"^[^\s~^:?*\[\\]+$", max_length=300)]


def is_project_id(name_or_id: str) -> bool:
    return name_or_id.startswith("prj_")


def is_team_id(owner_id: object) -> bool:
    return str(owner_id).startswith("team_")


def normalize_name(name_or_id: str) -> str:
    """Vercel's names are lower case, while case matters in its ids."""
    return name_or_id if name_or_id.startswith(("prj_", "env_")) else name_or_id.lower()


def build_key(project: str, target: str) -> str:
    return f"{normalize_name(project)}:{target}"


class VercelProject(Resource):
    project_id: Id = Field(
        validation_alias=AliasChoices("projectId", "project_id", "project"),
        description="The Project ID from the project's settings, starting with prj_.",
    )
    project_name: Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$", max_length=100)] | None = Field(
        default=None, description="A name to display. It selects nothing."
    )
    team_id: Id | None = Field(
        default=None, description="The Team ID, starting with team_, if a team owns the project."
    )
    target: Annotated[Id, AfterValidator(normalize_name)] | None = Field(
        default=None, description="production, preview or a custom environment. The default follows the kind."
    )
    branch: Branch | None = Field(
        default=None, description="The git branch of its previews. The default is the environment's branch."
    )

    def get_target_name(self, environment: Environment) -> str:
        return self.target or ("production" if environment.kind == "production" else "preview")

    def label(self) -> str:
        # project_name is unverified input, so it never replaces the id that requests use.
        details = [self.project_name if self.project_name != self.project_id else None, self.target]
        return f"{self.project_id} ({', '.join(filter(None, details))})" if any(details) else self.project_id

    def canonical_keys(self, environment: Environment) -> set[str]:
        return {build_key(self.project_id, self.get_target_name(environment))}


VercelCall = Call[VercelProject]
