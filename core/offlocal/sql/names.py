"""Parse the schema-qualified names of database objects."""

import re
from typing import NamedTuple

from offlocal.sql.tokens import Tokens, get_token

# A quoted name can contain anything, including a value, so reasons show only plain names.
_PLAIN_NAME = re.compile(r"[a-z0-9_.]{1,80}")
_NAME_PREFIXES = (("concurrently",), ("if", "not", "exists"), ("if", "exists"), ("only",))


class QualifiedName(NamedTuple):
    schema: str  # Empty if the SQL gives none.
    name: str

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name

    def describe_object(self, kind: str) -> str:
        return f"the {kind} {self}" if _PLAIN_NAME.fullmatch(str(self)) else f"one {kind}"

    def describe_function(self) -> str:
        return f"{self}()" if _PLAIN_NAME.fullmatch(str(self)) else "a function"

    def can_match(self, other: QualifiedName) -> bool:
        """Whether both can name one object. An unqualified name can be in any schema."""
        return self.name == other.name and (self.schema == other.schema or not (self.schema and other.schema))


def parse_name(tokens: Tokens, index: int = 0) -> tuple[QualifiedName, int]:
    """Return the name at `index`, after any IF EXISTS or ONLY, and the index that follows it."""
    for prefix in _NAME_PREFIXES:
        if all(get_token(tokens, index + offset).key == key for offset, key in enumerate(prefix)):
            index += len(prefix)
    schema = ""
    while get_token(tokens, index + 1).key == ".":
        schema = tokens[index].identifier
        index += 2
    return QualifiedName(schema, get_token(tokens, index).identifier), index + 1
