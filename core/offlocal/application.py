"""The objects that live as long as the process. Those that are slow to import are created on first use."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable
from copy import copy
from functools import cached_property

import anyio
lazy import httpx2

from offlocal.models.approval import ApprovalRequest
from offlocal.models.catalog import Catalog
from offlocal.settings import Settings
from offlocal.utils.home import get_user_data_directory
lazy from offlocal.auth.credentials import Credentials
lazy from offlocal.http.transport import HttpTransport
lazy from offlocal.plugin import Definition, ProviderHost
lazy from offlocal.registry.factories import ProviderFactories
lazy from offlocal.registry.plugins import LoadedPlugin
lazy from offlocal.registry.tools import ToolRegistry
lazy from offlocal.store.database import Database
lazy from offlocal.store.executor import StoreExecutor


class Application:
    def __init__(self, settings: Settings, registry: ToolRegistry | Callable[[], ToolRegistry]) -> None:
        """If `registry` is a function, it is called on first use of `registry` or `credentials`."""
        self.settings = settings
        self._registry_source, self._registry_lock = registry, threading.Lock()
        self.approval_listeners: list[Callable[[ApprovalRequest], None]] = []
        """Called with each new approval request."""
        self.network: httpx2.AsyncBaseTransport | None = None
        """A test's replacement for the real network. It stays in place after `close`."""
        self._background_tasks: dict[asyncio.Task[None], anyio.CancelScope] = {}
        self._has_loaded_catalog = False
        if not callable(registry):
            _ = self.factories  # Also creates `registry` and `credentials`.

    @cached_property
    def registry(self) -> ToolRegistry:
        with self._registry_lock:
            if callable(self._registry_source):
                self._registry_source = self._registry_source()
            self._registry_source.load_stored_plugins = self._load_first_catalog
            return self._registry_source

    @cached_property
    def credentials(self) -> Credentials:
        specs = (plugin.spec for plugin in self.registry.plugins.values())
        # Threads that race here must share one instance, because it collects the secrets to redact.
        credentials: Credentials = vars(self).setdefault(
            "credentials", Credentials(self.settings.environ, specs)
        )
        return credentials

    @cached_property
    def factories(self) -> ProviderFactories:
        factories: ProviderFactories = vars(self).setdefault(
            "factories",
            ProviderFactories(self.registry, self._build_provider_host(), self.credentials.add_provider),
        )
        return factories

    @cached_property
    def database(self) -> Database:
        return Database(self.settings)

    @cached_property
    def store_executor(self) -> StoreExecutor:
        return StoreExecutor(self.database)

    @cached_property
    def transport(self) -> HttpTransport:
        return HttpTransport(self.network)

    def start_background_task(self, run_task: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
        """The task outlives the call that starts it. `close` cancels it, and waits for a write in flight."""
        scope = anyio.CancelScope()

        async def run_in_scope() -> None:
            with scope:
                await run_task()

        task = asyncio.create_task(run_in_scope(), context=contextvars.Context())
        self._background_tasks[task] = scope
        task.add_done_callback(self._background_tasks.pop)
        return task

    def load_catalog(self) -> Catalog:
        """Read the committed catalog, and bring the stored providers up to date with it."""
        catalog = self.database.catalog.load()
        self.synchronize_providers(catalog)
        return catalog

    def synchronize_providers(self, catalog: Catalog) -> None:
        if catalog.provider_definitions or "factories" in vars(self):
            self.factories.synchronize(catalog)
        self._has_loaded_catalog = True

    def copy_for_preview(self) -> Application:
        """A copy with its own registry, so that no call can reach a provider that is only being previewed."""
        app = copy(self)
        app.database, app.registry = self.database, self.registry.copy()
        app.credentials = self.credentials
        app.factories = self.factories.copy_for_preview(app.registry)
        return app

    def add_plugin(self, plugin: LoadedPlugin) -> None:
        """Add a provider while the process runs. Raises ValueError for a bad declaration."""
        self.registry.add_plugin(plugin)
        self.credentials.add_provider(plugin.spec)

    async def close(self) -> None:
        if self._background_tasks:
            for scope in self._background_tasks.values():
                scope.cancel()
            await asyncio.wait(self._background_tasks)
        if "transport" in vars(self):
            await vars(self).pop("transport").close()
        vars(self).pop("store_executor", None)  # It belongs to this event loop.
        self.close_database()

    def close_database(self) -> None:
        if "database" in vars(self):
            self.database.close()

    def _load_first_catalog(self) -> None:
        """Each request loads the catalog itself, so a later unknown name needs no query on the event loop."""
        if not self._has_loaded_catalog:
            self.load_catalog()

    def _build_provider_host(self) -> ProviderHost:
        credentials, keyring = self.credentials, self.credentials.keyring
        return ProviderHost(
            checkout=self.settings.checkout,
            environ=self.settings.environ,
            timeout_seconds=self.settings.timeout_seconds,
            start_background_task=self.start_background_task,
            find_credential=credentials.find,
            read_keyring=keyring.get,
            write_keyring=lambda name, value: (
                keyring.remove(name) if value is None else keyring.set(name, value)
            ),
            register_secret=credentials.register_secret,
            redact_text=lambda text: credentials.redactor.text(text),
            get_lock_directory=lambda: get_user_data_directory() / "locks",
            update_definition=self._update_definition,
        )

    def _update_definition(self, name: str, change: Callable[[Definition], Definition]) -> None:
        with self.database.transaction() as transaction:
            record = transaction.catalog.load().find_provider_definition(name)
            if record and (definition := change(record.definition)) != record.definition:
                transaction.catalog.replace_definition(record, definition, record.origin)
