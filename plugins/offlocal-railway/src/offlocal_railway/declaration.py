"""The provider and its resource model."""

from typing import Any

from pydantic import Field

from offlocal.plugin import Call, Environment, Id, Provider, Resource

ANY_SERVICE = "*"


class RailwayResource(Resource):
    project_id: Id = Field(description="The Project ID from the project's settings.")
    environment_id: Id | None = Field(
        default=None, description="The default is the Railway environment with this environment's name."
    )
    service_id: Id | None = Field(default=None, description="Limits the mapping to one service.")
    project_name: str | None = Field(default=None, description="A name to display. It selects nothing.")

    def label(self) -> str:
        # The project's name is unverified user input, so the label omits it.
        return "/".join(filter(None, (self.project_id, self.environment_id, self.service_id)))

    def canonical_keys(self, environment: Environment) -> set[str]:
        return {self.build_key(self.environment_id or environment.name, self.service_id or ANY_SERVICE)}

    def build_key(self, environment: str, service: str) -> str:
        return f"{self.project_id}/{environment}/{service}".casefold()


RailwayCall = Call[RailwayResource]
type Json = dict[str, Any]

provider = Provider(
    "railway",
    title="Railway",
    resource=RailwayResource,
    base_url="https://backboard.railway.com/graphql/v2",
    credentials=["RAILWAY_TOKEN", "RAILWAY_API_TOKEN"],
    deploy_action="create_railway_deployment",
    rollback_action="rollback_railway_deployment",
    layer="service",
    # The Free plan allows 100 requests an hour.
    poll_seconds=15,
    log_order=20,
)


def omit_none(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
