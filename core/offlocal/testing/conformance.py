"""What every plugin must do. Subclass it in a test file and set `provider`."""

import json
import logging
import re
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import httpx
import pytest

from offlocal.models.enums import Effect
from offlocal.plugin import Action, Provider
from offlocal.projects.rules import remove_rule
from offlocal.redaction import is_secret_name
from offlocal.registry.parameters import ModelParameters
from offlocal.registry.tools import ROUTING_ARGUMENTS
from offlocal.testing.server import GuardedServer
from offlocal.tools.listing import build_input_schema

Guarded = Callable[..., GuardedServer]
ResolvedStep = tuple[Action, dict[str, Any]]

_REFUSALS: dict[Effect, str] = {"block": "blocked", "approval_required": "approval_required"}
_MUTATION = re.compile(rb'"query":\s*"(\s|\\[nrt])*mutation\b')
_NEED_NO_SANDBOX = ("test_schemas_are_portable", "test_secret_arguments_are_declared")


class Conformance:
    """Tests that every plugin must pass. Subclass it and set `provider`. All but two need a sandbox."""

    provider: ClassVar[Provider]

    def __init_subclass__(cls) -> None:
        if not hasattr(cls.provider, "offlocal_build_sandbox"):
            for name in vars(Conformance):
                if name.startswith("test_") and name not in _NEED_NO_SANDBOX:
                    setattr(cls, name, None)

    def test_schemas_are_portable(self, guarded: Guarded) -> None:
        """Each action has a docstring and a schema under 4,000 bytes.

        No argument is a union, untyped, not in snake_case, or one that the guard adds.
        """
        app = guarded(self.provider, sandbox=False).app
        for tool in app.registry.list_actions():
            action, schema = tool.action, build_input_schema(app.registry, tool)
            reserved_names = {*ROUTING_ARGUMENTS, "value_from"} & set(action.arguments.model_fields)
            assert action.description, f"{action.name} has no docstring"
            assert len(json.dumps(schema)) < 4000, f"the schema of {action.name} is too large"
            assert not reserved_names, f"{action.name}: the guard adds {', '.join(reserved_names)} itself"
            for name, declared in action.arguments.model_json_schema().get("properties", {}).items():
                choices = [
                    choice for choice in declared.get("anyOf", [declared]) if choice.get("type") != "null"
                ]
                assert re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name), f"{action.name}: {name} is not snake_case"
                assert len(choices) == 1, f"{action.name}: {name} is a union"
                assert "type" in schema["properties"][name], f"{action.name}: {name} has no type"

    def test_secret_arguments_are_declared(self) -> None:
        """An argument that is named like a secret, or the `value` of an `env_change`, is a `Secret`."""
        for action in self.provider.spec.actions:
            for name in set(action.arguments.model_fields) - {ModelParameters(action).secret_name}:
                is_secret = is_secret_name(name) or (name, action.capability) == ("value", "env_change")
                assert not is_secret, f"{action.name}: {name} is not typed Secret"

    def test_the_tour_covers_every_action(self, guarded: Guarded) -> None:
        """The tour calls every action, and every step succeeds."""
        results = guarded(self.provider).tour(self.provider)
        missing = [action.name for action in self.provider.spec.actions if action.name not in results]
        assert not missing, f"the tour lacks {', '.join(missing)}"

    def test_a_declared_read_changes_nothing(self, guarded: Guarded) -> None:
        """A read sends no PUT, PATCH, DELETE or GraphQL mutation, and changes no other read's result."""
        steps = self._resolve_tour(guarded)
        # A change shows only in reads that ran before it, so both orders are tested.
        for order in (steps, steps[::-1]):
            server = self._create_server(guarded)
            for action, arguments in steps:
                if not action.read_only:
                    server.approved(action.name, **arguments)
            server.exchanges.clear()
            _assert_state_unchanged(_read_state(server, order), _read_state(server, order), "a declared read")
            _assert_only_reads(server, "a declared read")

    def test_a_refused_call_sends_no_change(self, guarded: Guarded) -> None:
        """A blocked, unapproved or dry-run call changes nothing."""
        steps, server = self._resolve_tour(guarded), self._create_server(guarded)
        for action, arguments in steps:
            observing_steps = [] if action.read_only else steps
            before = _read_state(server, observing_steps)
            server.exchanges.clear()
            for effect, status in _REFUSALS.items():
                rule = server.rule(effect, priority=1000, tool=action.name)
                reply = server.call(action.name, **arguments)
                assert reply["status"] == status, reply
                remove_rule(server.person, rule.id)
            dry_run = server.call("perform_action", action=action.name, arguments=arguments, dry_run=True)
            assert (dry_run["status"], dry_run["executed"]) == ("ok", False), dry_run
            _assert_only_reads(server, f"a refused {action.name}")
            _assert_state_unchanged(before, _read_state(server, observing_steps), f"a refused {action.name}")
            server.approved(action.name, **arguments)

    def test_no_credential_or_secret_argument_leaks(
        self, guarded: Guarded, capfd: pytest.CaptureFixture[str], caplog: pytest.LogCaptureFixture
    ) -> None:
        """No secret reaches a reply, a file, the output or an INFO log, even if the provider echoes it."""
        caplog.set_level(logging.INFO)
        steps, server, spec = self._resolve_tour(guarded), self._create_server(guarded), self.provider.spec
        values = server.parts[spec.name].credentials
        secrets = {name: values[name] for name in values if name in spec.credentials or is_secret_name(name)}
        replies: list[Any] = []
        echo_scope = "nothing"

        def echo(request: httpx.Request) -> httpx.Response | None:
            if echo_scope == "nothing" or (
                echo_scope == "changes" and not request.extensions["offlocal.change"]
            ):
                return None
            body = request.content.decode(errors="replace")
            echoed_text = " ".join([str(request.url), *request.headers.values(), body])
            return httpx.Response(400, json={"message": echoed_text, "errors": [{"message": echoed_text}]})

        server.intercept(echo)
        for action, arguments in steps:
            if field := ModelParameters(action).secret_name:
                arguments[field] = secrets[f"{field} of {action.name}"] = (
                    f"canary value {len(replies)} of a secret"
                )
            for echo_scope in ("everything", "changes", "nothing"):  # noqa: B007
                replies.append(server.approved(action.name, **arguments))
        files = [file for file in server.app.settings.home.rglob("*") if file.is_file()]
        outputs = {
            "a reply": json.dumps(replies, ensure_ascii=False),
            "a file": "".join(file.read_text(encoding="utf-8", errors="replace") for file in files),
            "the output": "".join(capfd.readouterr()),
            "a log": caplog.text,
        }
        leaks = [
            f"{name} is in {location}"
            for name in secrets
            for location in outputs
            if secrets[name] in outputs[location]
        ]
        assert not leaks, "; ".join(leaks)

    def test_each_fault_is_the_first_finding(self, guarded: Guarded) -> None:
        """The healthy sandbox has no finding, and each fault's finding comes first."""
        server, name = guarded(self.provider), self.provider.spec.name
        findings = server.call("diagnose_environment", environment="staging")["findings"]
        assert not findings, f"the healthy sandbox gives findings: {findings}"
        for title in server.parts[name].faults:
            server = guarded(self.provider)
            fault = server.parts[name].faults[title]
            fault.plant()
            findings = server.call("diagnose_environment", environment="staging")["findings"]
            assert [finding["kind"] for finding in findings[:1]] == [fault.finding], (
                f"{title} gives {findings}"
            )

    def _create_server(self, guarded: Guarded) -> GuardedServer:
        server = guarded(self.provider)
        server.make_approvable()
        return server

    def _resolve_tour(self, guarded: Guarded) -> list[ResolvedStep]:
        """The tour with its arguments resolved. A sandbox is deterministic, so they can be reused."""
        server = guarded(self.provider)
        actions = {tool.name: tool.action for tool in server.app.registry.list_actions()}
        return [
            (actions[name], values) for name, values, _ in server.run_steps(self.provider) if name in actions
        ]


def _read_state(server: GuardedServer, steps: Sequence[ResolvedStep]) -> list[tuple[str, str]]:
    """The sandbox's state, as far as the tour's reads show it."""
    replies = [
        (action.name, server.call(action.name, **values)) for action, values in steps if action.read_only
    ]
    return [(name, re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z?", "", json.dumps(reply))) for name, reply in replies]


def _assert_state_unchanged(
    before: Sequence[tuple[str, str]], after: Sequence[tuple[str, str]], subject: str
) -> None:
    for (name, old), (_, new) in zip(before, after, strict=True):
        assert old == new, f"{subject} changed what {name} gives: {old} became {new}"


def _assert_only_reads(server: GuardedServer, subject: str) -> None:
    """The guard trusts `read=True`, so look at what was really sent."""
    for request, _ in server.exchanges:
        is_change = request.method in ("PUT", "PATCH", "DELETE") or _MUTATION.search(request.content)
        assert not (is_change or request in server.changes), (
            f"{subject} sent {request.method} {request.url.path}"
        )
