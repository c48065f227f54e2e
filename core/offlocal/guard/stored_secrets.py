"""Values that are kept in the keyring for one environment, and that agents use by name alone."""

from offlocal.audit.recorder import AuditRecorder
from offlocal.auth.keyring import build_secret_key
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError, quoted, suggest
from offlocal.models.records import ProjectEnvironment

# A shorter value, masked in every later response, would hide ordinary words.
_MIN_REGISTERED_SECRET_LENGTH = 12


def read_stored_secret(context: RequestContext, project_env: ProjectEnvironment, name: str) -> str:
    credentials = context.app.credentials
    value = credentials.keyring.get(build_secret_key(project_env.environment.id, name))
    if value is None:
        stored_names = credentials.keyring.list_secret_names(project_env.environment.id)
        command = context.app.settings.format_command(
            *("secret", "set", name if name.isidentifier() else "NAME"),
            *("--project", project_env.project.slug, "--env", project_env.environment.name),
        )
        advice = f"{suggest(name, stored_names)} " if stored_names else ""
        raise OfflocalError(
            f"No secret {quoted(name)} is kept for {project_env}.",
            f"{advice}A person adds one with `{command}`.",
        )
    if len(value) >= _MIN_REGISTERED_SECRET_LENGTH:
        credentials.register_secret(value)
    return value


def check_secret_storage(context: RequestContext, project_env: ProjectEnvironment, name: str) -> None:
    """A provider shows a generated secret only once, so this must fail before the secret is generated."""
    keyring = context.app.credentials.keyring
    if name in keyring.list_secret_names(project_env.environment.id):
        raise OfflocalError(
            f"A secret {quoted(name)} is already kept for {project_env}, and would be overwritten.",
            "Choose another name, or have a person remove it with `offlocal secret remove`.",
        )
    probe_key = f"probe/{project_env.environment.id}"
    keyring.set(probe_key, "probe")
    keyring.remove(probe_key)


def store_secret(context: RequestContext, project_env: ProjectEnvironment, name: str, value: str) -> None:
    credentials = context.app.credentials
    credentials.register_secret(value)
    credentials.keyring.set(build_secret_key(project_env.environment.id, name), value)
    AuditRecorder(context).record_change(
        "set_secret", f"Kept the secret {name} for {project_env}", project_env
    )
