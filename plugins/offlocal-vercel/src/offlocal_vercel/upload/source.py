"""Builds a deployment source from the selected files."""

import asyncio
from hashlib import sha1, sha256

from offlocal.plugin import present, together
from offlocal_vercel.deployment_plan import Source, get_first_deployment_warning
from offlocal_vercel.resource import VercelCall
from offlocal_vercel.upload.credentials import Severity
from offlocal_vercel.upload.selection import Selection, select_files

_MAX_CONCURRENT_UPLOADS = 8
_MAX_LISTED_PATHS = 20


async def build_file_source(call: VercelCall, directory: str) -> Source:
    selection = await asyncio.to_thread(select_files, call, directory)
    files = selection.files
    digests = {name: sha1(content, usedforsecurity=False).hexdigest() for name, content in files.items()}
    contents = {digest: files[name] for name, digest in digests.items()}

    async def send_file(digest: str) -> None:
        headers = {"Content-Type": "application/octet-stream", "x-vercel-digest": digest}
        await call.http.post("/v2/files", content=contents[digest], headers=headers)

    async def upload(missing_digests: list[str]) -> None:
        requested_digests = sorted(contents.keys() & set(missing_digests))
        for start in range(0, len(requested_digests), _MAX_CONCURRENT_UPLOADS):
            await together(*map(send_file, requested_digests[start : start + _MAX_CONCURRENT_UPLOADS]))

    possible_credentials = _format_findings(selection, Severity.POSSIBLE)
    return Source(
        f"the checkout's files ({len(files)})",
        {"files": [{"file": name, "sha": sha, "size": len(files[name])} for name, sha in digests.items()]},
        present(directory=directory, bytes=sum(map(len, files.values())), files=_format_paths(list(files))),
        notes=_build_notes(selection),
        may_go_live=await get_first_deployment_warning(call),
        # SHA-1, which Vercel requires, allows collisions, so the approval is bound to SHA-256 digests.
        fingerprint=[sha256(content).hexdigest() for content in files.values()],
        needs_approval=f"A credential may be written in {possible_credentials}."
        if possible_credentials
        else None,
        upload=upload,
    )


def _build_notes(selection: Selection) -> list[str]:
    notes = []
    if selection.excluded_paths:
        notes.append(
            f"Excluded as sensitive files or links: {_format_paths(sorted(selection.excluded_paths))}."
        )
    if sample_locations := _format_findings(selection, Severity.SAMPLE):
        notes.append(f"Uploaded with what look like test or sample values: {sample_locations}.")
    return notes


def _format_findings(selection: Selection, severity: Severity) -> str:
    return _format_paths([str(finding) for finding in selection.findings if finding.severity is severity])


def _format_paths(names: list[str]) -> str:
    omitted_count = len(names) - _MAX_LISTED_PATHS
    return ", ".join(names[:_MAX_LISTED_PATHS]) + (f" and {omitted_count} more" if omitted_count > 0 else "")
