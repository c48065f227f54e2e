"""The provider and its resource."""

from typing import Annotated

from pydantic import Field

from offlocal.plugin import Call, Provider, Resource
from offlocal_runtime.plugin.discovery import is_enabled


class RunningApp(Resource):
    app: str | None = None
    """Only the app of this name. Left out, every app in the checkout."""

    def label(self) -> str:
        return self.app or "running app"


RuntimeCall = Call[RunningApp]
AppName = Annotated[str, Field(max_length=200, description="Name or pid, if several run")]

provider = Provider("runtime", title="Running app", resource=RunningApp, local=is_enabled, log_order=200)
