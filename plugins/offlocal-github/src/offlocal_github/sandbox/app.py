"""The sandbox's HTTP routes."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from offlocal.plugin.sandbox import BRANCH, REPOSITORY

from . import serializers
from .state import TIMESTAMP, Issue, State

type Handler = Callable[..., Awaitable[Any]]
_ROUTES: list[tuple[str, str, Handler]] = []


def create_app(state: State, token: str) -> Starlette:
    def create_endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def handle_request(request: Request) -> Response:
            # The storage behind a signed link refuses a request that brings a token as well.
            expected = None if handler is _get_stored_log else f"Bearer {token}"
            if request.headers.get("authorization") != expected:
                return _build_error(401, "Bad credentials")
            try:
                result = await handler(state, request, **request.path_params)
            except LookupError:
                return _build_error(404, "Not Found")
            return result if isinstance(result, Response) else JSONResponse(result)

        return handle_request

    routes = [Route(path, create_endpoint(handler), methods=[method]) for method, path, handler in _ROUTES]
    app = Starlette(routes=routes, exception_handlers={404: lambda *_: _build_error(404, "Not Found")})
    app.router.redirect_slashes = False
    return app


def _route(method: str, path: str, root: str = f"/repos/{REPOSITORY}") -> Callable[[Handler], Handler]:
    def register_handler(handler: Handler) -> Handler:
        _ROUTES.append((method, root + path, handler))
        return handler

    return register_handler


def _build_error(status: int, message: str) -> Response:
    return JSONResponse({"message": message, "documentation_url": "https://docs.github.com/rest"}, status)


def _paginate(request: Request, items: list[Any], key: str | None = None, **extra_fields: Any) -> Response:
    number, size = int(request.query_params.get("page", 1)), int(request.query_params.get("per_page", 30))
    page_items = items[(number - 1) * size : number * size]
    link = f'<{serializers.API}?page={number + 1}>; rel="next"'
    body = {"total_count": len(items), **extra_fields, key: page_items} if key else page_items
    return JSONResponse(body, headers={"link": link} if number * size < len(items) else None)


@_route("GET", "/user/repos", root="")
async def _list_repositories(state: State, request: Request) -> Any:
    return [serializers.serialize_repository(state)]


@_route("GET", "")
async def _get_repository(state: State, request: Request) -> Any:
    return serializers.serialize_repository(state)


@_route("GET", "/readme")
async def _get_readme(state: State, request: Request) -> Any:
    return await _get_contents(state, request, "README.md")


@_route("GET", "/contents")
@_route("GET", "/contents/{path:path}")
async def _get_contents(state: State, request: Request, path: str = "") -> Any:
    state.get_history(request.query_params.get("ref", BRANCH))
    if path in state.files:
        raw = ".raw" in request.headers.get("accept", "")
        return Response(state.files[path]) if raw else serializers.serialize_file(path, state.files[path])
    prefix = f"{path}/" if path else ""
    child_paths = {
        prefix + name.removeprefix(prefix).split("/")[0] for name in state.files if name.startswith(prefix)
    }
    if not child_paths:
        raise LookupError(path)
    entries = [
        serializers.serialize_entry(name, state.files.get(name)) for name in sorted(child_paths)[:1000]
    ]
    as_object = ".object" in request.headers.get("accept", "")
    return serializers.serialize_entry(path, None) | {"entries": entries} if as_object else entries


@_route("GET", "/git/trees/{ref:path}")
async def _get_tree(state: State, request: Request, ref: str) -> Any:
    sha = state.get_history(ref)[-1]
    tree = [{"path": path, "mode": "100644", "type": "blob", "sha": sha} for path in sorted(state.files)]
    return {"sha": sha, "tree": tree, "truncated": False}


@_route("GET", "/commits")
async def _list_commits(state: State, request: Request) -> Any:
    history = state.get_history(request.query_params.get("sha", BRANCH))
    shas = [
        sha for sha in history if state.get_details(sha).timestamp >= request.query_params.get("since", "")
    ]
    return _paginate(request, [serializers.serialize_commit(state, sha) for sha in reversed(shas)])


@_route("GET", "/compare/{base:path}...{head:path}")
async def _compare_commits(state: State, request: Request, base: str, head: str) -> Any:
    comparison = serializers.serialize_comparison(state, base, head)
    return _paginate(request, comparison.pop("commits"), "commits", **comparison)


@_route("GET", "/commits/{ref:path}/check-runs")
async def _list_check_runs(state: State, request: Request, ref: str) -> Any:
    if state.has_fine_grained_token:
        return _build_error(403, "Resource not accessible by personal access token")
    sha = state.get_history(ref)[-1]
    return _paginate(
        request,
        next((serializers.serialize_jobs(run) for run in state.runs if run.sha == sha), []),
        "check_runs",
    )


@_route("GET", "/check-runs/{check_run_id:int}/annotations")
async def _list_annotations(state: State, request: Request, check_run_id: int) -> Any:
    if state.has_fine_grained_token:
        return _build_error(403, "Resource not accessible by personal access token")
    return _paginate(request, serializers.serialize_annotations(state.get_log(check_run_id)))


@_route("GET", "/commits/{ref:path}/status")
async def _get_combined_status(state: State, request: Request, ref: str) -> Any:
    status = serializers.serialize_combined_status(state, state.get_history(ref)[-1])
    return _paginate(request, status.pop("statuses"), "statuses", **status)


def _filter_issues(state: State, request: Request) -> list[Issue]:
    labels = set(filter(None, request.query_params.get("labels", "").split(",")))
    requested_state = request.query_params.get("state", "open")
    issues = [
        issue
        for issue in reversed(state.issues)
        if requested_state in ("all", "closed" if issue.merge_commit else "open")
    ]
    return [issue for issue in issues if labels <= set(issue.labels)]


@_route("GET", "/issues")
async def _list_issues(state: State, request: Request) -> Any:
    return _paginate(
        request, [serializers.serialize_issue(issue) for issue in _filter_issues(state, request)]
    )


@_route("GET", "/pulls")
async def _list_pull_requests(state: State, request: Request) -> Any:
    return _paginate(
        request,
        [
            serializers.serialize_pull_request(state, issue)
            for issue in _filter_issues(state, request)
            if issue.head
        ],
    )


@_route("POST", "/issues")
@_route("POST", "/pulls")
async def _create_issue(state: State, request: Request) -> Any:
    issue = Issue(len(state.issues) + 1, **await request.json())
    record = (
        serializers.serialize_pull_request(state, issue) if issue.head else serializers.serialize_issue(issue)
    )
    state.issues.append(issue)
    return JSONResponse(record, 201)


@_route("GET", "/issues/{number:int}")
async def _get_issue(state: State, request: Request, number: int) -> Any:
    return serializers.serialize_issue(state.get_issue(number))


@_route("GET", "/pulls/{number:int}")
async def _get_pull_request(state: State, request: Request, number: int) -> Any:
    return serializers.serialize_pull_request(state, state.get_issue(number))


@_route("GET", "/issues/{number:int}/comments")
async def _list_comments(state: State, request: Request, number: int) -> Any:
    issue = state.get_issue(number)
    return _paginate(
        request, [serializers.serialize_comment(issue, index) for index in range(len(issue.comments))]
    )


@_route("POST", "/issues/{number:int}/comments")
async def _create_comment(state: State, request: Request, number: int) -> Any:
    issue = state.get_issue(number)
    issue.comments.append((await request.json())["body"])
    return JSONResponse(serializers.serialize_comment(issue, len(issue.comments) - 1), 201)


@_route("PUT", "/pulls/{number:int}/merge")
async def _merge_pull_request(state: State, request: Request, number: int) -> Any:
    pull, body = state.get_issue(number), await request.json()
    head_sha = state.branches[pull.head or ""]
    if pull.merge_commit or pull.draft:
        return _build_error(405, "Pull Request is not mergeable")
    if body.get("sha", head_sha) != head_sha:
        return _build_error(409, "Head branch was modified. Review and try the merge again.")
    return {
        "sha": state.merge_pull_request(pull),
        "merged": True,
        "message": "Pull Request successfully merged",
    }


@_route("GET", "/pulls/{number:int}/comments")
@_route("GET", "/pulls/{number:int}/reviews")
async def _list_review_items(state: State, request: Request, number: int) -> Any:
    pull, is_reviews = state.get_issue(number), request.url.path.endswith("/reviews")
    serialize = serializers.serialize_review if is_reviews else serializers.serialize_review_comment
    return _paginate(request, [serialize(pull, index) for index in range(len(pull.review_comments))])


@_route("POST", "/pulls/{number:int}/comments")
@_route("POST", "/pulls/{number:int}/comments/{parent_id:int}/replies")
async def _create_review_comment(state: State, request: Request, number: int, parent_id: int = 0) -> Any:
    pull = state.get_issue(number)
    position = pull.review_comments[parent_id - 1] | {"in_reply_to_id": parent_id} if parent_id else {}
    pull.review_comments.append(position | await request.json())
    return JSONResponse(serializers.serialize_review_comment(pull, len(pull.review_comments) - 1), 201)


@_route("POST", "/releases")
async def _create_release(state: State, request: Request) -> Any:
    fields = {"target_commitish": BRANCH} | await request.json()
    if any(
        release["tag_name"] == fields["tag_name"] and not release.get("draft") for release in state.releases
    ):
        return _build_error(422, "Validation Failed")
    if not fields.get("draft"):
        state.tags.setdefault(fields["tag_name"], state.get_history(fields["target_commitish"])[-1])
    state.releases.append(fields)
    return JSONResponse(serializers.serialize_release(len(state.releases), fields), 201)


@_route("GET", "/actions/runs")
async def _list_runs(state: State, request: Request) -> Any:
    branch, status = request.query_params.get("branch"), request.query_params.get("status")
    runs = [run for run in state.runs if branch in (None, run.branch)]
    runs = [run for run in runs if request.query_params.get("head_sha") in (None, run.sha)]
    runs = [run for run in runs if status in (None, "completed", run.conclusion)]
    return _paginate(request, [serializers.serialize_run(state, run) for run in runs], "workflow_runs")


@_route("GET", "/actions/runs/{run_id:int}")
async def _get_run(state: State, request: Request, run_id: int) -> Any:
    return serializers.serialize_run(state, state.get_run(run_id))


@_route("GET", "/actions/runs/{run_id:int}/jobs")
async def _list_jobs(state: State, request: Request, run_id: int) -> Any:
    return _paginate(request, serializers.serialize_jobs(state.get_run(run_id)), "jobs")


@_route("GET", "/actions/jobs/{job_id:int}/logs")
async def _redirect_to_log(state: State, request: Request, job_id: int) -> Any:
    state.get_log(job_id)
    # GitHub points at another host. A relative link works wherever the sandbox is served.
    return RedirectResponse("logs/stored", 302)


@_route("GET", "/actions/jobs/{job_id:int}/logs/stored")
async def _get_stored_log(state: State, request: Request, job_id: int) -> Any:
    timestamp = TIMESTAMP.replace("Z", ".0000000Z")
    return PlainTextResponse("\ufeff" + "".join(f"{timestamp} {line}\n" for line in state.get_log(job_id)))


@_route("POST", "/actions/runs/{run_id:int}/rerun-failed-jobs")
async def _rerun_failed_jobs(state: State, request: Request, run_id: int) -> Any:
    run = state.get_run(run_id)
    run.conclusion, run.attempt = "success", run.attempt + 1
    return JSONResponse({}, 201)


@_route("POST", "/actions/workflows/ci.yml/dispatches")
async def _dispatch_workflow(state: State, request: Request) -> Any:
    ref = (await request.json())["ref"]
    run = serializers.serialize_run(
        state, state.add_run(ref, state.get_history(ref)[-1], "success", "workflow_dispatch")
    )
    return {"workflow_run_id": run["id"], "run_url": run["url"], "html_url": run["html_url"]}
