"""Deploy an edge function."""

import hashlib
import json
from typing import Annotated, Any

from pydantic import Field
lazy import httpx2

from offlocal.plugin import OfflocalError, Plan, Text, present
from offlocal.redaction import MASK
from offlocal_supabase.function_sources import FUNCTIONS_DIRECTORY, FunctionSource, read_function_source
from offlocal_supabase.functions import Slug, build_function_url, format_function, read_functions
from offlocal_supabase.plugin import ProjectCall, provider

_MAX_PREVIEW_BYTES = 20_000


@provider.action(capability="deploy", listed=False, keywords="publish upload ship update edge function deno")
async def deploy_supabase_function(
    call: ProjectCall,
    slug: Slug,
    allow_anonymous: Annotated[
        bool | None, Field(description="True turns verify_jwt off. Default: unchanged")
    ] = None,
    source: Annotated[
        Text | None, Field(description="The text of index.ts, in place of the checkout")
    ] = None,
) -> Plan:
    """Deploy an edge function from the checkout's supabase/functions/SLUG, with the files that it imports."""
    code = _build_inline_source(slug, source) if source else read_function_source(call.checkout, slug)
    current = next((function for function in await read_functions(call) if function["slug"] == slug), {})
    verify_jwt = None if allow_anonymous is None else not allow_anonymous
    jwt_settings = (verify_jwt, current.get("verify_jwt"), code.verify_jwt, True)
    metadata = present(
        entrypoint_path=code.entrypoint,
        name=current.get("name") or slug,
        import_map_path=code.import_map,
        static_patterns=code.static_files,
        verify_jwt=next(setting for setting in jwt_settings if setting is not None),
    )
    digests = {path: hashlib.sha256(content).hexdigest() for path, content in code.files.items()}

    async def perform() -> dict[str, Any]:
        body, content_type = _encode_multipart(metadata, code, digests)
        function = await call.http.post(
            "/v1/projects/{}/functions/deploy",
            call.resource.project_ref,
            params={"slug": slug},
            content=body,
            headers={"Content-Type": content_type},
        )
        return {**format_function(function), "url": build_function_url(call, slug), "files": list(digests)}

    side_effects = ["It serves requests at once. To undo it, deploy the earlier source again."]
    if not metadata["verify_jwt"]:
        side_effects.append("verify_jwt is off, so anyone can call it without a token.")
    return Plan(
        f"Deploy the edge function {slug} from {'the given source' if source else 'the checkout'}",
        perform,
        preview=present(
            slug=slug, **metadata, replaces_version=current.get("version"), **_preview_files(code)
        ),
        content=[metadata, digests],
        side_effects=side_effects,
        check_with=f"See whether the version of {slug} went up, with get_supabase_function.",
    )


def _build_inline_source(slug: str, source: str) -> FunctionSource:
    if MASK in source:
        raise OfflocalError(f"source holds the mask {MASK}, not the real text.", "Deploy from the checkout.")
    entrypoint = f"{FUNCTIONS_DIRECTORY}/{slug}/index.ts"
    return FunctionSource(entrypoint, {entrypoint: source.encode()})


def _preview_files(code: FunctionSource) -> dict[str, Any]:
    listing = [f"{path} ({len(content):,} bytes)" for path, content in code.files.items()]
    modules = {path: content for path, content in code.files.items() if path not in code.static_files}
    if sum(map(len, modules.values())) > _MAX_PREVIEW_BYTES:
        return {"files": listing, "source": f"Over {_MAX_PREVIEW_BYTES:,} bytes: read the listed files."}
    texts = [f"// {path}\n{content.decode(errors='replace')}" for path, content in modules.items()]
    return {"files": listing, "source": "\n".join(texts)}


def _encode_multipart(
    metadata: dict[str, Any], code: FunctionSource, digests: dict[str, str]
) -> tuple[bytes, str]:
    # A digest of the files cannot occur in them, and keeps the request the same for the same files.
    boundary = hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:32]
    content_type = f"multipart/form-data; boundary={boundary}"
    parts: list[tuple[str, Any]] = [("metadata", (None, json.dumps(metadata), "application/json"))]
    parts += [("file", (path, content, "application/octet-stream")) for path, content in code.files.items()]
    return httpx2.Request(
        "POST", "/", files=parts, headers={"Content-Type": content_type}
    ).read(), content_type
