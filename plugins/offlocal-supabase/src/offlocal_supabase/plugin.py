"""The provider, its resource, and the next step for each of its errors."""

import re

from pydantic import Field, field_validator

from offlocal.plugin import Call, Provider, ProviderError, Resource, Response
from offlocal_supabase.sql_errors import sanitize_sql_error
lazy from offlocal.plugin.sandbox import SandboxPart
lazy from offlocal_supabase.sandbox import build_sandbox

REF_PATTERN = r"[a-z]{20}"

_NEXT_STEP_BY_SQL_STATE = {
    "25006": "It ran read-only, but something that it uses, such as a view, writes. Nothing was changed.",
    "42501": "The database role lacks that privilege. Reads run as Supabase's read-only user.",
    "42P01": "Qualify the name with its schema, or look it up with list_supabase_tables.",
    "42703": "Look the columns up with get_supabase_table.",
    "57014": "It exceeded the database's statement timeout: narrow it, or add a LIMIT.",
}


class Project(Resource):
    project_ref: str = Field(description="The 20 letters in https://REF.supabase.co.")

    @field_validator("project_ref")
    @classmethod
    def _validate_ref(cls, ref: str) -> str:
        if not re.fullmatch(REF_PATTERN, ref):
            raise ValueError("expected the 20 lowercase letters of https://<ref>.supabase.co, not a name")
        return ref


ProjectCall = Call[Project]

provider = Provider(
    "supabase",
    title="Supabase",
    resource=Project,
    base_url="https://api.supabase.com",
    credentials=["SUPABASE_ACCESS_TOKEN"],
    layer="data",
)


def get_sql_state(error: ProviderError) -> str | None:
    """A SQL error is an HTTP 400 that has the SQLSTATE only in its message."""
    match = re.search(r"ERROR: +([0-9A-Z]{5}):", error.message) if error.status == 400 else None
    return match[1] if match else None


@provider.explain
def explain_error(response: Response, error: ProviderError | None) -> ProviderError | None:
    if error is None:
        return None
    reset_seconds = response.headers.get("x-ratelimit-reset", "")  # A duration, not a timestamp.
    if response.status == 429 and reset_seconds.isdecimal():
        error.retry_after = error.retry_after or float(reset_seconds)
    elif response.status == 402:
        error.next_step = "The plan lacks this, or its quota is exhausted: see the organization's billing."
    elif sql_state := get_sql_state(error):
        next_step = _NEXT_STEP_BY_SQL_STATE.get(sql_state, "Correct the SQL and try again.")
        return ProviderError(sanitize_sql_error(error.message), next_step, status=error.status)
    return error


@provider.sandbox
def create_sandbox() -> SandboxPart:
    return build_sandbox()
