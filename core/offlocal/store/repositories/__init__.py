"""One repository for each kind of record. A method that writes must be called on a transaction."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from sqlalchemy import Executable, Insert, Row

type Rows = Sequence[Row[*tuple[Any, ...]]]


class StoreState(NamedTuple):
    """The single row of the `state` table."""

    version: int
    revision: str
    """Changes with every change to the catalog."""
    digest_key: str
    audit_hash: str
    audit_seq: int


class Executor(Protocol):
    def fetch_all(self, statement: Executable, parameters: Mapping[str, Any] | None = None) -> Rows: ...

    def execute(self, statement: Executable, parameters: Mapping[str, Any] | None = None) -> None: ...

    def insert_deferred(self, statement: Insert, row: Mapping[str, Any]) -> None: ...

    def get_state(self) -> StoreState | None: ...

    def update_state(self, **values: Any) -> None: ...


class Repository:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
