"""Prompts for the three things that people ask for most."""

import json
from typing import NamedTuple

import mcp_types as types
from mcp import MCPError


class _Prompt(NamedTuple):
    description: str
    text: str
    needs_environment: bool = True


_PROMPTS = {
    "set_up": _Prompt(
        "Connect this checkout's services to offlocal",
        "Set up offlocal for this checkout. Call discover_resources and show me its proposal. Once I agree, "
        "call create_project, add_environment and map_provider_resource, then get_project_context. "
        "Tell me which credentials are missing, and never ask me to paste one here.",
        needs_environment=False,
    ),
    "debug": _Prompt(
        "Find out why an environment is broken",
        "Find out why the environment {environment} is broken. Call diagnose_environment, follow the first "
        "finding's next_call if it only reads, and tell me the cause with its evidence and which sources "
        "were unread. Propose a fix before you change anything, and note what you learned with "
        "write_project_memory.",
    ),
    "ship": _Prompt(
        "Deploy to an environment, with checks before and after",
        "Ship to the environment {environment}. Call compare_environments to see what differs, and deploy "
        "with dry_run to show me the target. Then deploy; if it needs approval, wait for me. "
        "Finish with diagnose_environment and give me the URL.",
    ),
}


async def list_prompts(*_: object) -> types.ListPromptsResult:
    environment = types.PromptArgument(name="environment", description="Such as staging", required=True)
    return types.ListPromptsResult(
        prompts=[
            types.Prompt(
                name=name,
                description=prompt.description,
                arguments=[environment] if prompt.needs_environment else [],
            )
            for name, prompt in _PROMPTS.items()
        ]
    )


async def get_prompt(_: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    if not (prompt := _PROMPTS.get(params.name)):
        raise MCPError(types.INVALID_PARAMS, f"There is no such prompt. Choose from: {', '.join(_PROMPTS)}.")
    environment = (params.arguments or {}).get("environment")
    if prompt.needs_environment and not environment:
        raise MCPError(types.INVALID_PARAMS, "The argument 'environment' is required.")
    text = types.TextContent(text=prompt.text.format(environment=json.dumps(environment, ensure_ascii=False)))
    return types.GetPromptResult(
        description=prompt.description, messages=[types.PromptMessage(role="user", content=text)]
    )
