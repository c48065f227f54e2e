"""HTTP clients. The provider that owns a request's host says what the request does."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from offlocal.plugin import UNKNOWN_TEXT, CommandEffect, CommandOptions, CommandRequest
from offlocal_shell.invocation import ProcessInvocation

_CURL_DATA_OPTIONS = (
    *("-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--data-urlencode", "--json"),
    *("-F", "--form", "--form-string"),
)
_CURL_VALUE_OPTIONS = " ".join(_CURL_DATA_OPTIONS) + (
    " -X --request -H --header -u --user -o --output -w --write-out -T --upload-file --url -A --user-agent "
    "-b --cookie -c --cookie-jar -e --referer -m --max-time --connect-timeout --retry --retry-delay -x "
    "--proxy -D --dump-header -K --config --cacert -E --cert --key --oauth2-bearer --resolve --url-query"
)
_SECRET_HEADER = re.compile(r"key|token|secret|cookie|authorization", re.IGNORECASE)
_WGET_VALUE_OPTIONS = (
    "--method --header --post-data --post-file --body-data --body-file --user --password -O -o -P -T -t"
)


def describe_curl(invocation: ProcessInvocation) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, _CURL_VALUE_OPTIONS)
    body = "&".join(
        invocation.process.read_input([value[1:]]) if value.startswith("@") else value
        for value in options.get_all(*_CURL_DATA_OPTIONS)
    )
    method = (
        "PUT" if options.has("-T", "--upload-file") else "POST" if options.has(*_CURL_DATA_OPTIONS) else "GET"
    )
    suffix = ""
    if options.has("-G", "--get", "-I", "--head"):
        method, suffix, body = "GET", body, ""
    method = options.get("-X", "--request") or method
    credential = options.get("-u", "--user", "--oauth2-bearer") or _find_authorization(options)
    for url in (*options.operands, *options.get_all("--url")):
        full_url = f"{url}{'&' if '?' in url else '?'}{suffix}" if suffix else url
        request = CommandRequest.from_url(method, full_url, credential=credential, body=body)
        yield from _describe_request(invocation, request, options)


def describe_wget(invocation: ProcessInvocation) -> Iterator[CommandEffect]:
    options = CommandOptions(invocation.arguments, _WGET_VALUE_OPTIONS)
    paths = options.get_all("--post-file", "--body-file")
    body = invocation.process.read_input(paths) if paths else options.get("--post-data", "--body-data")
    method = options.get("--method") or ("GET" if body is None else "POST")
    credential = options.get("--user") or _find_authorization(options)
    for url in options.operands:
        request = CommandRequest.from_url(method, url, credential=credential, body=body or "")
        yield from _describe_request(invocation, request, options)


def _find_authorization(options: CommandOptions) -> str:
    for header in options.get_all("-H", "--header"):
        if match := re.fullmatch(r"(?i)authorization:\s*(\w+\s+)?(.*)", header):
            if (match[1] or "").strip().lower() == "basic":
                with suppress(ValueError):
                    return base64.b64decode(match[2]).decode()
            return match[2]
    return ""


def _describe_request(
    invocation: ProcessInvocation, request: CommandRequest, options: CommandOptions
) -> Iterator[CommandEffect]:
    headers = [header.partition(":") for header in options.get_all("-H", "--header")]
    secrets = [value.strip() for name, _, value in headers if _SECRET_HEADER.search(name)]
    secrets += [request.credential.strip(":"), *options.get_all("--password")]
    for spec in invocation.analyzer.specs:
        is_own_host = any(f".{request.host}".endswith(f".{host}") for host in spec.hosts)
        is_own_path = request.host == UNKNOWN_TEXT and request.path.startswith(tuple(spec.path_prefixes))
        if spec.describe_request and (is_own_host or is_own_path):
            for effect in spec.describe_request(request, invocation):
                yield replace(effect, secrets=[*effect.secrets, *secrets])
