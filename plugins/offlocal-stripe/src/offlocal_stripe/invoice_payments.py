"""Find the invoice of each payment. A PaymentIntent has no `invoice` field: InvoicePayments link the two."""

from itertools import batched

from offlocal.plugin import together
from offlocal_stripe.objects import StripeObject, get_expanded, get_id, read_list, read_optional
from offlocal_stripe.resource import StripeCall

_MAX_CONCURRENT_REQUESTS = 5
# An InvoicePayment is created together with its PaymentIntent, or later if the payment is attached.
_CREATION_MARGIN_SECONDS = 86_400


async def read_invoice_ids(call: StripeCall, payments: list[StripeObject]) -> dict[str, str] | None:
    """Map PaymentIntent ids to invoice ids. Return None if the key cannot read InvoicePayments."""
    if not payments:
        return {}
    oldest_timestamp = min(payment.get("created", 0) for payment in payments)
    filters = {"limit": 100, "created[gte]": max(0, oldest_timestamp - _CREATION_MARGIN_SECONDS)}
    if not (response := await read_optional(call, read_list(call, "invoice_payments", filters))):
        return None
    invoice_ids = _index_by_payment(response)
    if response.get("has_more"):
        unmatched_ids = [payment["id"] for payment in payments if payment["id"] not in invoice_ids]
        for batch in batched(unmatched_ids, _MAX_CONCURRENT_REQUESTS, strict=False):
            for match in await together(*(_read_for_payment(call, payment_id) for payment_id in batch)):
                invoice_ids |= match
    return invoice_ids


async def _read_for_payment(call: StripeCall, payment_id: str) -> dict[str, str]:
    filters = {"payment[type]": "payment_intent", "payment[payment_intent]": payment_id}
    return _index_by_payment(await read_list(call, "invoice_payments", filters))


def _index_by_payment(response: StripeObject) -> dict[str, str]:
    return {
        payment_id: get_id(invoice_payment.get("invoice"))
        for invoice_payment in response["data"]
        if (payment_id := get_id(get_expanded(invoice_payment.get("payment")).get("payment_intent")))
    }
