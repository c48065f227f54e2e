"""A runner's exclusive right to advance one change set. It expires if the runner's process dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from offlocal.context import RequestContext
from offlocal.errors import OfflocalError
from offlocal.models.change_set import ChangeSet, ChangeSetState
from offlocal.utils.times import iso, now

LEASE_DURATION = timedelta(seconds=8)


class LeaseLost(OfflocalError):
    """Another runner has taken the change set over."""


@dataclass(frozen=True)
class Lease:
    change_set_id: str
    owner: str

    def acquire(self, context: RequestContext, change_set: ChangeSet, **values: Any) -> ChangeSet:
        """`change_set` was read in this transaction, and has no live runner."""
        return context.store.change_sets.update(
            change_set,
            state=ChangeSetState.RUNNING,
            owner=self.owner,
            lease_expires_at=iso(now() + LEASE_DURATION),
            **values,
        )

    def load(self, context: RequestContext) -> ChangeSet:
        change_set = context.store.change_sets.find(self.change_set_id)
        if change_set is None or change_set.owner != self.owner:
            raise LeaseLost("Another server has taken this change set over.")
        return change_set

    async def read(self, context: RequestContext) -> ChangeSet:
        return await context.run_query(self.load, context)

    @contextmanager
    def lock(self, context: RequestContext) -> Iterator[tuple[RequestContext, ChangeSet]]:
        with context.transaction() as context:
            yield context, self.load(context)

    def renew(self, context: RequestContext) -> None:
        with self.lock(context) as (context, change_set):
            self.acquire(context, change_set)

    def release(self, context: RequestContext, **values: Any) -> None:
        with self.lock(context) as (context, change_set):
            context.store.change_sets.update(change_set, owner=None, lease_expires_at=None, **values)

    async def update_step(self, context: RequestContext, index: int, **values: Any) -> None:
        def commit() -> None:
            with self.lock(context) as (locked_context, change_set):
                update_step(locked_context, change_set, index, **values)

        await context.run_write(commit)


def update_step(context: RequestContext, change_set: ChangeSet, index: int, **values: Any) -> ChangeSet:
    steps = list(change_set.steps)
    steps[index] = replace(steps[index], **values)
    return context.store.change_sets.update(change_set, steps=steps)
