"""The repositories that agents get in place of REPO_ROOT."""

from offlocal.services import ProjectEnvironment, Workspace

REPOSITORY_PLUGIN = "repo"


def list_repository_overrides(workspace: Workspace) -> list[tuple[ProjectEnvironment, str]]:
    """Each environment whose mapping has its own `root`, with that root."""
    return [
        (project_env, root)
        for project_env, mapping in workspace.mappings.list_provider_mappings(REPOSITORY_PLUGIN)
        if (root := mapping.resource.get("root"))
    ]
