"""The real guard and store, with providers in memory and a synchronous interface."""

import asyncio
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx

from offlocal.application import Application
from offlocal.approvals.service import ApprovalService
from offlocal.auth.principal import Principal
from offlocal.cli.demo.fake_providers import FakeProviders, write_sample_checkout
from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.guard.pipeline import execute_read
from offlocal.models.audit import AuditFilter
from offlocal.models.enums import DESTRUCTIVE_CAPABILITIES, Effect, Kind, Role
from offlocal.models.records import ResourceMapping, Rule
from offlocal.plugin import Provider
from offlocal.plugin.sandbox import PROJECT
from offlocal.projects import environments, mappings, projects, rules
from offlocal.registry.loader import inspect_plugin
from offlocal.responses import encode_json
from offlocal.settings import Settings
from offlocal.targets.resolver import Resolver
from offlocal.targets.target import build_account_target
from offlocal.testing.httpx_adapter import HttpxAdapter
from offlocal.testing.keyring import MemoryKeyring
from offlocal.testing.transport import Intercept, RecordingTransport
from offlocal.tools import call_tool, create_registry

# What child processes need. No token of the developer's own may reach a test.
_INHERITED = (
    "PATH",
    "HOME",
    "USERPROFILE",
    "SYSTEMROOT",
    "PATHEXT",
    "COMSPEC",
    "TMPDIR",
    "TEMP",
    "TMP",
    "LANG",
)


class GuardedServer:
    """The real guard and store, with each provider's sandbox mapped to `staging` and `production`.

    `environ` adds variables. With `sandbox=False` there is no project, and requests go to the transport
    `network`, or to the real API without one. The attribute `parts` holds each `SandboxPart` by provider
    name, `exchanges` every request with its response, and `changes` the requests that a plan sent.
    """

    def __init__(
        self,
        *providers: object,
        directory: Path,
        environ: Mapping[str, str] | None = None,
        checkout: Path | None = None,
        sandbox: bool = True,
        network: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        registry = create_registry()
        for index, provider in enumerate(providers):
            registry.add_plugin(inspect_plugin(f"plugin-{index}", provider))
        fake_providers = FakeProviders(registry.plugins.values() if sandbox else ())
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        variables = {**inherited, **fake_providers.get_credentials(), **(environ or {})}
        settings = Settings.load(
            directory / "home", {name: value for name, value in variables.items() if value}
        )
        self.app = Application(
            replace(settings, checkout=checkout or write_sample_checkout(directory / PROJECT)), registry
        )
        self.app.credentials.keyring.index_directory = directory / "keyring-index"
        self.app.credentials.keyring.backend = MemoryKeyring()
        self.agent = RequestContext(self.app, Principal("test-agent"))
        self.person = RequestContext(self.app, Principal("test", Role.ADMIN))
        self.parts = fake_providers.parts
        hosts = {
            name: urlsplit(registry.plugins[name].spec.base_url or "").hostname
            for name in fake_providers.parts
        }
        self._transport = RecordingTransport(
            {str(hosts[name]): part.app for name, part in fake_providers.parts.items()},
            network=network or (None if sandbox else httpx.AsyncHTTPTransport()),
        )
        self.exchanges, self.changes = self._transport.exchanges, self._transport.changes
        self.app.network = HttpxAdapter(self._transport)
        self._runner = asyncio.Runner()
        self.run = self._runner.run
        if sandbox:
            fake_providers.create_sample_project(self.person)

    def close(self) -> None:
        self.run(self.app.close())
        self._runner.close()

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        """Call a tool as an agent, and return the reply."""
        reply: dict[str, Any] = json.loads(encode_json(self.run(call_tool(self.agent, tool, arguments))))
        return reply

    def data(self, tool: str, /, **arguments: Any) -> Any:
        """Call a tool, assert that the status is `ok`, and return the reply's `data`."""
        reply = self.call(tool, **arguments)
        assert reply["status"] == "ok", json.dumps(reply)
        return reply["data"]

    def approve(self, approval_id: str) -> None:
        """Approve a request as a person."""
        ApprovalService(self.person).approve(approval_id)

    def approved(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        """Call a tool. If it needs approval, approve it and call again."""
        reply = self.call(tool, **arguments)
        if reply["status"] != "approval_required":
            return reply
        self.approve(reply["approval_id"])
        return self.call(tool, **arguments)

    def preview(self, approval_id: str) -> Mapping[str, Any]:
        """Return what a person is shown for an approval request."""
        return ApprovalService(self.person).get(approval_id).preview

    def map(
        self,
        provider: str,
        environment: str,
        resource: Mapping[str, Any],
        *,
        kind: Kind | None = None,
        account: str | None = None,
        component: str | None = None,
        by_agent: bool = False,
    ) -> ResourceMapping:
        """Map `resource`, creating the project and the environment if needed."""
        project, _ = projects.create_project(self.person, "Acme CRM", PROJECT)
        project_env, _ = environments.add_environment(self.person, project, environment, kind)
        for existing in self.person.load_catalog().list_mappings(project_env, provider):
            if existing.component == component:
                mappings.remove_mapping(self.person, existing)
        context = self.agent if by_agent else self.person
        return mappings.map_resource(
            context, project_env, provider, resource, account=account, component=component
        )[0]

    def rule(self, effect: Effect, *, priority: int = 100, **match: Any) -> Rule:
        """Add a policy rule as a person."""
        return rules.add_rule(self.person, effect, match, priority=priority)

    def hook(self, provider: str, hook: str, environment: str | None = None, **arguments: Any) -> Any:
        """Call a hook, such as `offlocal_check_health`, through the guard and return its result."""
        plugin = self.app.registry.get_plugin(provider)
        if hook in ("offlocal_find_linked", "offlocal_discover_resources"):
            target = build_account_target(self.agent.load_catalog(), self.app.registry, plugin, None)
        else:
            target = Resolver(self.agent).resolve_target(plugin, None, environment, None)
        outcome = self.run(
            execute_read(
                self.agent, target, hook, lambda call: plugin.call_hook(hook, call=call, **arguments)
            )
        )
        if outcome.status != "ok":
            raise OfflocalError(str(outcome.message), outcome.next_step)
        return outcome.value

    def intercept(self, handler: Intercept) -> None:
        """Let `handler(request)` answer before the sandbox does. It returns None to pass a request on."""
        self._transport.intercepts.append(handler)

    def audit(self) -> list[dict[str, Any]]:
        """Return the audit log, newest first."""
        return [entry.to_dict() for entry in self.app.database.audit.list_entries(AuditFilter(), 10_000)]

    def make_approvable(self) -> None:
        """Let a person approve what is blocked by default."""
        for capability in DESTRUCTIVE_CAPABILITIES:
            self.rule("approval_required", capability=capability)

    def run_steps(self, provider: Provider) -> Iterator[tuple[str, dict[str, Any], Any]]:
        """Run the provider's tour with every step approved. Yields each action, its arguments and data."""
        self.make_approvable()
        results: dict[str, Any] = {}
        for step in self.parts[provider.spec.name].tour:
            arguments = step.resolve(results)
            reply = self.approved(step.action, **arguments)
            assert reply["status"] == "ok", json.dumps(reply)
            results[step.action] = reply.get("data", reply)
            yield step.action, arguments, results[step.action]

    def tour(self, provider: Provider) -> dict[str, Any]:
        """Run the provider's tour, and return the data of each action by its name."""
        return {action: data for action, _, data in self.run_steps(provider)}
