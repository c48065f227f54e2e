"""What an approval is bound to."""

import hmac
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from offlocal.context import RequestContext


@dataclass(frozen=True)
class ApprovalBinding:
    call: Sequence[Any]
    """Everything that must be the same when the call is repeated."""
    scope: Sequence[Any] | None = None
    """Everything that must be the same for a call under an allowance. None forbids an allowance."""


def compute_digest(context: RequestContext, *parts: Any) -> str:
    """It is keyed by the store, so that a digest cannot be used to guess a secret argument."""
    content = json.dumps(parts, sort_keys=True, default=repr)
    return hmac.digest(bytes.fromhex(_get_digest_key(context)), content.encode(), "sha256").hex()


def _get_digest_key(context: RequestContext) -> str:
    if context.snapshot and context.snapshot.digest_key and not context.open_transaction:
        return context.snapshot.digest_key
    if state := context.store.get_state():
        return state.digest_key
    with context.store.transaction(durable=False) as transaction:
        return transaction.get_state().digest_key
