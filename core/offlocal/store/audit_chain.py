"""The hash chain of the audit log."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from operator import itemgetter
from typing import Any

# Part of the store format: an entry's hash covers the fields before `hash`, in this order.
CHAIN_FIELDS = (
    *("seq", "timestamp", "tool", "summary", "result", "agent", "requester", "project", "environment"),
    *("provider", "resource", "decision", "error", "approval_id", "approved_by", "approved_via"),
    *("change", "follows", "details", "hash"),
)
type ChainRow = Sequence[Any]
"""The values of `CHAIN_FIELDS`."""

_NON_ASCII_PATTERN = re.compile(r"[^\x00-\x7e]+")
_get_chain_row = itemgetter(*CHAIN_FIELDS)
_encode_json = json.JSONEncoder(default=repr, check_circular=False).encode


class BrokenChainError(Exception):
    """The message names the first entry or archive file that fails verification."""


class ChainVerifier:
    """Verifies consecutive rows. `last_seq` and `last_hash` are those of the last intact entry."""

    def __init__(self, last_seq: int = 0, last_hash: str = "") -> None:
        self.last_seq, self.last_hash = last_seq, last_hash

    def verify_rows(self, rows: Iterable[ChainRow]) -> None:
        for row in rows:
            seq = self.last_seq + 1
            if row[0] != seq:
                raise BrokenChainError(f"Entry {seq} was removed.")
            if row[-1] != (row_hash := _compute_row_hash(self.last_hash, row)):
                raise BrokenChainError(f"Entry {seq} was edited.")
            self.last_seq, self.last_hash = seq, row_hash

    def accept_encoded_rows(self, rows: Iterable[Sequence[Any]]) -> bool:
        """A quicker check of rows whose hashed fields the database has encoded: seq, hash, JSON, details.

        It advances only if all rows pass. If it returns False, `verify_rows` must decide.
        """
        last_seq, last_hash = self.last_seq, self.last_hash
        for seq, row_hash, items, details in rows:
            if not items.isascii():
                items = _NON_ASCII_PATTERN.sub(lambda match: _encode_json(match[0])[1:-1], items)
            if details is not None:
                items = f"{items}, {_encode_json(details)}"
            last_seq, last_hash = last_seq + 1, sha256(f'["{last_hash}", {items}]'.encode()).hexdigest()
            if seq != last_seq or row_hash != last_hash:
                return False
        self.last_seq, self.last_hash = last_seq, last_hash
        return True


def compute_hash(previous_hash: str, values: Mapping[str, Any]) -> str:
    return _compute_row_hash(previous_hash, _get_chain_row(values))


def _compute_row_hash(previous_hash: str, row: ChainRow) -> str:
    # `details` joins only when it is set, so that entries of format 1 keep their hashes.
    hashed_values = row[:-2] if row[-2] is None else row[:-1]
    return sha256(_encode_json([previous_hash, *hashed_values]).encode()).hexdigest()
