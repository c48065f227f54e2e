"""Send credentials and secret values through actions, change sets, the shell hook and an upstream."""

import io
import json
import logging
import shlex
from contextlib import closing, redirect_stderr
from itertools import product
from unittest import mock

import httpx
import stamina

from offlocal.plugin.sandbox import Step
from offlocal.registry.parameters import ModelParameters
from offlocal.services.audit import AuditLog
from offlocal.testing import GuardedServer, cassettes, recording
from tests.core.change_sets.helpers import TOOL, build_change_set, build_step
from tests.faults.shell_hook import check_command
from tests.faults.upstreams import READ_ACTION, WRITE_ACTION, add_upstream
from tests.plugins.console.harness import ConsoleHarness
from tests.support.calls import iterate_tour_steps, load_remote_providers, read_stored_bytes


def build_raising_failure(error_type):
    def fail(echoed_text):
        raise error_type(echoed_text)

    return fail


def build_echo_failure(status):
    names = ("message", "name", "id", "url")
    return lambda echoed_text: httpx.Response(
        status, json={**dict.fromkeys(names, echoed_text), "errors": [{"message": echoed_text}]}
    )


FAILURES = {
    **{f"HTTP {status}": build_echo_failure(status) for status in (200, 400, 401, 404, 429, 500)},
    "HTML": lambda echoed_text: httpx.Response(200, html=echoed_text),
    "redirect": lambda echoed_text: httpx.Response(
        302, headers={"location": echoed_text.encode("unicode_escape")}
    ),
    "broken connection": build_raising_failure(httpx.ReadError),
    "unexpected exception": build_raising_failure(RuntimeError),
}
CROSS_PROVIDER_TOOLS = ("get_project_context", "get_app_logs", "diagnose_environment")
# `value` is a quoted secret, and `word` one that needs no quotes.
SHELL_COMMANDS = [
    "gh secret set SETTING --repo other/app --body {value}",
    "echo {value} | gh secret set SETTING --repo other/app",
    "vercel env add SETTING production --value {value}",
    "printf %s {value} | vercel env add SETTING production",
    "vercel env add SETTING production <<< {value}",
    'TEXT={value}; vercel env add SETTING production --value "$TEXT"',
    "vercel --prod --token {word}",
    "VERCEL_TOKEN={word} vercel --prod",
    "railway variables --set SETTING={value} -e production",
    "supabase secrets set SETTING={value} --project-ref " + "x" * 20,
    "psql postgresql://postgres:{word}@db."
    + "x" * 20
    + ".supabase.co/postgres -c 'insert into a values (1)'",
    "PGPASSWORD={value} psql -h db." + "x" * 20 + ".supabase.co -c 'drop table a'",
    "stripe products create --name Pro --api-key sk_live_{word}",
    "curl -u sk_live_{word}: -d name=Pro https://api.stripe.com/v1/products",
    "curl -X DELETE -H 'Authorization: Bearer {word}' https://api.github.com/repos/other/app",
]


def build_canary(number):
    """The part to search for, which no escaping changes, and the whole value."""
    return f"Quiet{number}Canary", f'Quiet{number}Canary "sings" é/+'


def serialize_request(request):
    return " ".join([str(request.url), *request.headers.values(), request.content.decode(errors="replace")])


def fetch_console_pages(console):
    client, project = console.sign_in(), "/projects/acme-crm"
    pages = ["/audit", "/audit/timeline", "/approvals"]
    pages += [f"/audit/export.{item}" for item in AuditLog.EXPORT_MEDIA_TYPES]
    pages += [project, f"{project}/live", f"{console.get_environment_path('staging')}/diagnosis/report"]
    approval_ids = {entry["approvalId"] for entry in console.server.audit() if "approvalId" in entry}
    pages += [f"/approvals/{item}" for item in approval_ids]
    change_sets = console.app.database.change_sets.list_recent(None, 1000)
    pages += ["/change-sets/recent", *(f"/change-sets/{change_set.id}" for change_set in change_sets)]
    return b"".join(client.get(page).raise_for_status().content for page in pages)


def search_outputs(server, directory, send_calls):
    """`send_calls` returns its replies and canaries. Returns the reply count, and the outputs that leak."""
    stderr = io.StringIO()
    logging.getLogger().addHandler(handler := logging.StreamHandler(stderr))
    try:
        with (
            closing(ConsoleHarness(server, directory / "preferences.json")) as console,
            redirect_stderr(stderr),
            stamina.set_testing(True, attempts=2),
        ):
            replies, canaries = send_calls()
            server.run(server.app.close())  # An upstream's connection belongs to this event loop.
            exchange_count = len(server.exchanges)
            outputs = {
                "console": fetch_console_pages(console),
                "replies": json.dumps(replies).encode(),
                "data directory": read_stored_bytes(server),
            }
            assert len(server.exchanges) > exchange_count or not server.parts, "The console read no sandbox."
    finally:
        logging.getLogger().removeHandler(handler)
    outputs["stderr"] = stderr.getvalue().encode()
    assert canaries
    assert b"[REDACTED]" in outputs["console"], "No canary reached the redactor."
    return len(replies), [
        name for name, content in outputs.items() if any(item.encode() in content for item in canaries)
    ]


def build_single_step_change_set(action, arguments):
    arguments = dict(arguments)
    routing = {name: arguments.pop(name) for name in ("project", "environment") if name in arguments}
    return build_change_set(build_step(action, **arguments), **routing)


class FailureInjector:
    """Answers requests with the active failure, and collects the replies."""

    def __init__(self, server, failures):
        self._server, self._failures = server, failures
        self.replies, self.active_failure, self._fails_only_writes = [], None, False
        server.intercept(self._fail_request)

    def call_with_each_failure(self, tool, arguments, *, is_write):
        for failure, fails_only_writes in product(self._failures, (False, True) if is_write else (False,)):
            self.active_failure, self._fails_only_writes = failure, fails_only_writes
            self.replies.append(self._server.approved(tool, **arguments))
        self.active_failure = None

    def _fail_request(self, request):
        if self.active_failure and (request.extensions["offlocal.change"] or not self._fails_only_writes):
            return FAILURES[self.active_failure](serialize_request(request))
        return None


def find_provider_leaks(directory, provider, failures):
    """Call each action. One that takes a secret, and the first write, also run as a change set."""
    name, server = provider.spec.name, GuardedServer(provider, directory=directory)
    injector = FailureInjector(server, failures)
    replies, call_with_each_failure = injector.replies, injector.call_with_each_failure

    def send_calls():
        credentials = server.parts[name].credentials
        canaries = [credentials[key] for key in provider.spec.credentials if key in credentials]
        for tool, arguments in iterate_tour_steps(server, name):
            action = server.app.registry.tools[tool].action
            if field := ModelParameters(action).secret_name:
                canary, arguments[field] = build_canary(len(canaries))
                canaries.append(canary)
            call_with_each_failure(tool, arguments, is_write=not action.read_only)
            if field or not (action.read_only or any("change_set" in reply for reply in replies)):
                call_with_each_failure(TOOL, build_single_step_change_set(tool, arguments), is_write=True)
        for tool in CROSS_PROVIDER_TOOLS:
            call_with_each_failure(tool, {"environment": "staging"}, is_write=False)
        assert any("change_set" in reply for reply in replies), "No change set ran."
        assert "[REDACTED]" in json.dumps(replies), "No failure echoed a canary."
        # The console reads from the provider too.
        injector.active_failure = next(iter(failures))
        return replies, canaries

    # The failures would use up Supabase's limit on log requests before the tour's own request.
    with (
        mock.patch("offlocal_supabase.rate_limit.MAX_LOG_REQUESTS", 1000),
        mock.patch("offlocal_supabase.sandbox.api.LOG_REQUESTS_PER_MINUTE", 1000),
    ):
        return search_outputs(server, directory, send_calls)


def find_hook_leaks(directory):
    """Check each command twice, and approve it in between if it needs that."""
    server = GuardedServer(*load_remote_providers().values(), directory=directory)

    def send_calls():
        replies, canaries = [], []
        for index, template in enumerate(SHELL_COMMANDS):
            canary, value = build_canary(index)
            command = template.format(value=shlex.quote(value), word=canary)
            canaries.append(canary)
            replies.append(reply := check_command(server, command))
            assert reply["status"] in ("approval_required", "blocked"), (template, reply)
            if "approval_id" in reply:
                server.approve(reply["approval_id"])
            replies.append(check_command(server, command))
        return replies, canaries

    return search_outputs(server, directory, send_calls)


def find_upstream_leaks(directory):
    """The upstream echoes its credential in results, in errors and on stderr when it exits."""
    canary, value = build_canary(0)
    server = GuardedServer(directory=directory, environ={"FAKE_KEY": value, "OFFLOCAL_TIMEOUT_SECONDS": "60"})

    def send_calls():
        add_upstream(server, directory, "FAKE_KEY")
        replies = []
        for action, fault in product((READ_ACTION, WRITE_ACTION), ("none", "is_error", "exit")):
            replies.append(server.approved(action, environment="production", fault=fault))
            assert "[REDACTED]" in json.dumps(replies[-1]), replies[-1]
            replies.append(server.approved(TOOL, **build_change_set(build_step(action, fault=fault))))
        return replies, [canary]

    return search_outputs(server, directory, send_calls)


def find_cassette_leaks(directory, provider):
    """Record the tour with a canary for each secret argument. Returns the cassettes that hold a canary."""
    fields = {action.name: ModelParameters(action).secret_name for action in provider.spec.actions}
    canary, value = build_canary(0)
    canaries = [canary, *cassettes.list_credentials(provider, cassettes.build_sandbox(provider).credentials)]
    resolve = Step.resolve

    def resolve_with_canary(step, results):
        arguments, field = resolve(step, results), fields.get(step.action)
        return {**arguments, field: value} if field in arguments else arguments

    with mock.patch.object(Step, "resolve", resolve_with_canary):
        assert recording.record_sandbox(provider, directory)
    return [
        file.name for file in directory.iterdir() if any(item in file.read_text("utf-8") for item in canaries)
    ]
