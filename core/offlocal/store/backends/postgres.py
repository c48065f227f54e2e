"""A team's store in PostgreSQL."""

from collections.abc import Sequence
from typing import Any, override

from sqlalchemy import Connection, create_engine, event, inspect, make_url, select, text
from sqlalchemy.exc import ArgumentError

from offlocal.errors import OfflocalError
from offlocal.store import schema
from offlocal.store.backends import LOCK_TIMEOUT_SECONDS, Backend
from offlocal.store.repositories import StoreState

# These detect a database host that stops responding within half a minute.
_CONNECTION_TIMEOUTS = {
    "connect_timeout": 10,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}
_POOL_SIZE = 24
_LOCK_STATE = select(schema.state).with_for_update()
# As a condition, the setting needs no round trip of its own.
_LOCK_STATE_WITHOUT_SYNC = _LOCK_STATE.where(text("set_config('synchronous_commit', 'off', true) = 'off'"))


class PostgresBackend(Backend):
    is_remote = True

    def __init__(self, database_url: str) -> None:
        try:
            url = make_url(database_url)
        except ArgumentError, ValueError:
            url = None
        if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
            raise OfflocalError(
                "OFFLOCAL_DATABASE_URL is not a PostgreSQL URL.",
                "Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE.",
            )
        self.name = f"the database '{url.database}' on {url.host or 'this machine'}"
        self._is_prepared = False
        try:
            self.engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                isolation_level="AUTOCOMMIT",
                hide_parameters=True,
                pool_use_lifo=True,
                pool_size=_POOL_SIZE,
                pool_timeout=LOCK_TIMEOUT_SECONDS,
                connect_args=_CONNECTION_TIMEOUTS,
            )
        except ImportError:
            raise OfflocalError(
                "The PostgreSQL driver is not installed.", "Install offlocal with its `postgres` extra."
            ) from None
        event.listen(self.engine, "connect", _set_timeouts)

    @override
    def prepare(self, *, create: bool) -> bool:
        if not self._is_prepared:
            with self.engine.connect() as connection:
                _begin_transaction(connection)
                connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('offlocal'))")
                if not {"state", "audit"} & set(inspect(connection).get_table_names()):
                    schema.create_tables(connection)
                connection.commit()
            self._is_prepared = True
        return True

    @override
    def lock_state(self, connection: Connection, *, durable: bool, wait: bool = True) -> Sequence[StoreState]:
        _begin_transaction(connection)
        rows = connection.execute(_LOCK_STATE if durable else _LOCK_STATE_WITHOUT_SYNC)
        return [StoreState(*row) for row in rows]


def _begin_transaction(connection: Connection) -> None:
    connection.execution_options(isolation_level="READ COMMITTED").begin()


def _set_timeouts(dbapi_connection: Any, _: object) -> None:
    # A replica that hangs while it holds the store's lock must not stop the others.
    dbapi_connection.execute(
        f"SET lock_timeout = '{LOCK_TIMEOUT_SECONDS}s';"
        f"SET idle_in_transaction_session_timeout = '{LOCK_TIMEOUT_SECONDS // 2}s'"
    )
    dbapi_connection.commit()
