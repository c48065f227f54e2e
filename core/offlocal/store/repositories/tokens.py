"""A team's tokens. Only a hash of each secret is stored."""

from typing import Any

from sqlalchemy import Row, bindparam, insert, select, update

from offlocal.models.enums import Role
from offlocal.models.records import Token
from offlocal.store import schema
from offlocal.store.repositories import Repository

_COLUMNS = schema.tokens.c
_SELECT_ALL = select(*(column for column in _COLUMNS if column is not _COLUMNS.hash))
_SELECT_ACTIVE = _SELECT_ALL.where(_COLUMNS.hash == bindparam("hash"), _COLUMNS.revoked_at.is_(None))


class TokenRepository(Repository):
    def add(self, token: Token, secret_hash: str) -> None:
        projects = None if token.projects is None else sorted(token.projects)
        self._executor.execute(
            insert(schema.tokens), {**vars(token), "projects": projects, "hash": secret_hash}
        )

    def update(self, token: Token, **values: Any) -> None:
        self._executor.execute(update(schema.tokens).where(_COLUMNS.id == token.id).values(values))

    def find_active(self, secret_hash: str) -> Token | None:
        return next(map(_parse_token, self._executor.fetch_all(_SELECT_ACTIVE, {"hash": secret_hash})), None)

    def list_all(self) -> list[Token]:
        return [
            _parse_token(row) for row in self._executor.fetch_all(_SELECT_ALL.order_by(_COLUMNS.created_at))
        ]


def _parse_token(row: Row[*tuple[Any, ...]]) -> Token:
    projects = None if row.projects is None else frozenset(row.projects)
    return Token(**{**row._asdict(), "role": Role(row.role), "projects": projects})
