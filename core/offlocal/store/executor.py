"""Use the synchronous store from the event loop without blocking it."""

import asyncio
import contextvars
from collections.abc import Callable
from contextlib import suppress

import anyio
import anyio.to_thread

from offlocal.errors import StoreError
from offlocal.store.database import Database, StoreBusy, Transaction

# Separate limits, so that writers who wait for the store's lock never hold up a reader.
_MAX_READER_THREADS = 16
_MAX_WRITER_THREADS = 8
_MAX_GROUP_SIZE = 500

type Write = Callable[[Transaction], None]
type _QueuedWrite = tuple[Write, asyncio.Future[None]]


class StoreExecutor:
    """Work that has been started always finishes, even if its caller is cancelled."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._reader_limiter = anyio.CapacityLimiter(_MAX_READER_THREADS)
        self._writer_limiter = anyio.CapacityLimiter(_MAX_WRITER_THREADS)
        self._queue: list[_QueuedWrite] = []
        self._commit_task: asyncio.Task[None] | None = None

    async def run_lookup[T](self, function: Callable[[], T]) -> T:
        """For a few indexed reads. In SQLite they never wait, and take less time than a thread switch."""
        return await self.run_query(function) if self._database.backend.is_remote else function()

    async def run_query[T](self, function: Callable[[], T]) -> T:
        return await anyio.to_thread.run_sync(function, limiter=self._reader_limiter)

    async def run_write[T](self, function: Callable[[], T]) -> T:
        """For a function that opens a transaction."""
        with anyio.CancelScope(shield=True):
            result = await anyio.to_thread.run_sync(function, limiter=self._writer_limiter)
        return result  # noqa: RET504

    async def commit_in_group(self, write: Write) -> None:
        """Commit a write that need not wait for the disk, in one transaction with others that are waiting."""
        if not self._database.backend.is_remote and self._commit_task is None:
            with suppress(StoreBusy):
                self._commit([write], wait=False)
                return
        future = asyncio.get_running_loop().create_future()
        self._queue.append((write, future))
        if self._commit_task is None:
            self._commit_task = asyncio.create_task(self._drain_queue(), context=contextvars.Context())
        with anyio.CancelScope(shield=True):
            await asyncio.shield(future)

    async def _drain_queue(self) -> None:
        try:
            while group := self._queue[:_MAX_GROUP_SIZE]:
                del self._queue[:_MAX_GROUP_SIZE]
                await self._commit_group(group)
        finally:
            self._commit_task = None

    async def _commit_group(self, group: list[_QueuedWrite]) -> None:
        try:
            await asyncio.to_thread(self._commit, [write for write, _ in group], wait=True)
        except Exception as error:
            if len(group) > 1 and not isinstance(error, StoreError):
                # One write raised and the transaction was rolled back. Only its own caller should fail.
                for queued_write in group:
                    await self._commit_group([queued_write])
                return
            for _, future in group:
                future.set_exception(error)
        else:
            for _, future in group:
                future.set_result(None)

    def _commit(self, writes: list[Write], *, wait: bool) -> None:
        with self._database.transaction(durable=False, wait=wait) as transaction:
            for write in writes:
                write(transaction)
