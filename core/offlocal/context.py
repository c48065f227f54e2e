"""What every operation receives: the application, the caller, and the open transaction if there is one."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from offlocal.application import Application
from offlocal.auth.principal import Principal
from offlocal.models.catalog import Catalog
from offlocal.redaction import Redactor
from offlocal.utils.times import create_timestamp
lazy from offlocal.store.database import Store, Transaction

# `dataclass` evaluates annotations but not an alias's value, so start-up does not import SQLAlchemy.
type _OptionalTransaction = Transaction | None


@dataclass
class ProjectSelection:
    """The project selected on this connection, else the last one selected before it was opened."""

    project_id: str | None = None
    connected_at: str = field(default_factory=create_timestamp)
    is_persistent: bool = True
    """False for a connection that lasts one request, which has no selected project."""


@dataclass(frozen=True)
class StoreSnapshot:
    catalog: Catalog
    digest_key: str | None


@dataclass(frozen=True)
class RequestContext:
    app: Application
    principal: Principal
    selection: ProjectSelection = field(default_factory=ProjectSelection)
    report_progress: Callable[[float, float | None, str], Awaitable[None]] | None = None
    has_client_timeout: bool = True
    """MCP clients abandon a slow call. A person at a terminal can wait longer."""
    open_transaction: _OptionalTransaction = None
    snapshot: StoreSnapshot | None = None
    """If set, `load_catalog` returns it outside transactions, so that a call reads the store's state once.

    A write is authorized in a transaction, and so never from it. After a long wait, call `refresh_policy`.
    """
    batched_reads: list[dict[str, str]] | None = None
    """If set, reads are noted here and recorded together. See `offlocal.audit.read_batch`."""

    @property
    def store(self) -> Store:
        return self.open_transaction or self.app.database

    @property
    def redactor(self) -> Redactor:
        return self.app.credentials.redactor

    def load_catalog(self) -> Catalog:
        if self.snapshot and not self.open_transaction:
            return self.snapshot.catalog
        catalog = self.store.catalog.load()
        self.app.synchronize_providers(catalog)
        return catalog

    async def take_snapshot(self) -> Self:
        catalog, state = await self.app.store_executor.run_lookup(self.app.database.catalog.load_with_state)
        self.app.synchronize_providers(catalog)
        return replace(self, snapshot=StoreSnapshot(catalog, state.digest_key if state else None))

    async def run_query[**P, T](self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a function that reads the store, without blocking the event loop."""
        return await self.app.store_executor.run_query(partial(function, *args, **kwargs))

    async def run_write[**P, T](self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a function that writes to the store, without blocking the event loop. It always finishes."""
        return await self.app.store_executor.run_write(partial(function, *args, **kwargs))

    async def commit_in_group(self, write: Callable[[Self], object]) -> None:
        """Call `write` in a transaction that it may share, and whose commit does not wait for the disk."""

        def bind_and_write(transaction: Transaction) -> None:
            write(replace(self, open_transaction=transaction))

        await self.app.store_executor.commit_in_group(bind_and_write)

    def redact_text(self, text: str) -> str:
        """Prepare free text for storage."""
        return self.redactor.text(text).strip()

    def replace_principal(self, **changes: Any) -> Self:
        return replace(self, principal=replace(self.principal, **changes))

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[Self]:
        """Yield a context that is bound to a transaction. Use only that context until the block ends."""
        with self.store.transaction(durable=durable) as transaction:
            yield (
                self if transaction is self.open_transaction else replace(self, open_transaction=transaction)
            )

    def call_after_commit(self, callback: Callable[[], None]) -> None:
        assert self.open_transaction is not None
        self.open_transaction.commit_callbacks.append(callback)
