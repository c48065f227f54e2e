"""One mode's objects, and the changes that the API makes to them."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from offlocal_stripe.objects import StripeObject

type Form = Mapping[str, str]

_START_TIMESTAMP = 1_767_225_600
_DAY_SECONDS = 86_400
_INTERVAL_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_DISABLED = {"enabled": False}
_PREFIXES = {
    "product": "prod",
    "customer": "cus",
    "subscription": "sub",
    "subscription_item": "si",
    "invoice": "in",
    "invoice_payment": "inpay",
    "line_item": "il",
    "payment_intent": "pi",
    "charge": "ch",
    "checkout.session": "cs",
    "refund": "re",
    "payment_link": "plink",
    "event": "evt",
    "webhook_endpoint": "we",
}
_UNUSED_INVOICE_AMOUNTS = (
    "amount_overpaid",
    "amount_paid_off_stripe",
    "amount_shipping",
    "post_payment_credit_notes_amount",
    "pre_payment_credit_notes_amount",
    "starting_balance",
)


class ApiError(Exception):
    def __init__(self, status: int, message: str, **detail: str) -> None:
        self.status, self.detail = status, {"type": "invalid_request_error", "message": message, **detail}


class NotFoundError(ApiError):
    def __init__(self, collection: str, object_id: str) -> None:
        super().__init__(
            404, f"No such {collection.removesuffix('s')}: '{object_id}'", code="resource_missing"
        )
        self.collection, self.object_id = collection, object_id


def build_list(url: str, data: list[StripeObject], has_more: bool = False) -> StripeObject:
    return {"object": "list", "url": url, "data": data, "has_more": has_more}


def get_array_field(form: Form, name: str) -> list[str]:
    return [value for key, value in form.items() if key.startswith(f"{name}[")]


class ModeState:
    def __init__(self, mode: str) -> None:
        self.mode, self.live = mode, mode == "live"
        self.objects: dict[str, list[StripeObject]] = defaultdict(list)
        """By the plural in their path, newest first."""
        self.account: StripeObject = {
            "id": "acct_sandbox",
            "object": "account",
            "business_profile": {"name": "Acme"},
            "country": "US",
            "default_currency": "usd",
            "charges_enabled": True,
            "payouts_enabled": True,
        }
        self.replays: dict[str, tuple[Any, bytes]] = {}
        for name, amount in (("Acme CRM Starter", "1900"), ("Acme CRM Team", "4900")):
            product = self.create_product({"name": name})["id"]
            monthly = {"currency": "usd", "unit_amount": amount, "recurring[interval]": "month"}
            price = self.create_price({"product": product, **monthly})["id"]
        customer_form = {
            "name": "Example Ltd",
            "email": "billing@example.com",
            "payment_method": "pm_card_visa",
        }
        customer = self.create_customer(customer_form)["id"]
        subscription = self.create_subscription({"customer": customer, "items[0][price]": price})
        self.add(
            "checkout.session",
            mode="subscription",
            status="complete",
            payment_status="paid",
            customer=customer,
            customer_email=customer_form["email"],
            subscription=subscription["id"],
            payment_intent=None,
            amount_total=int(amount),
            currency="usd",
            expires_at=_START_TIMESTAMP + _DAY_SECONDS,
            automatic_tax=_DISABLED,
            payment_method_types=["card"],
            custom_fields=[],
            custom_text={},
            shipping_options=[],
        )
        url = f"https://{'crm' if self.live else 'staging.crm'}.example.com/api/stripe"
        self.add("webhook_endpoint", url=url, status="enabled", enabled_events=["invoice.paid"])

    def add(self, kind: str, /, **fields: Any) -> StripeObject:
        siblings = self.objects[f"{kind}s"]
        number = len(siblings) + 1
        created: StripeObject = {"id": f"{_PREFIXES.get(kind, kind)}_{self.mode}{number:04}", "object": kind}
        created |= {"created": _START_TIMESTAMP + number, "livemode": self.live, "metadata": {}, **fields}
        siblings.insert(0, created)
        return created

    def get_object(self, collection: str, object_id: str) -> StripeObject:
        if match := next((item for item in self.objects[collection] if item["id"] == object_id), None):
            return match
        raise NotFoundError(collection, object_id)

    def add_event(self, name: str, event_object: StripeObject) -> StripeObject:
        return self.add("event", type=name, pending_webhooks=0, data={"object": dict(event_object)})

    def add_charge(self, amount: int, currency: str, *, is_paid: bool, **fields: Any) -> StripeObject:
        return self.add(
            "charge",
            **dict.fromkeys(["captured", "paid"], is_paid),
            **dict.fromkeys(["disputed", "refunded"], False),
            amount=amount,
            amount_captured=amount if is_paid else 0,
            amount_refunded=0,
            billing_details={},
            currency=currency,
            status="succeeded" if is_paid else "failed",
            **fields,
        )

    def create_product(self, form: Form) -> StripeObject:
        fields = {"name": form["name"], "description": form.get("description")}
        return self.add(
            "product", **fields, active=True, marketing_features=[], images=[], updated=_START_TIMESTAMP
        )

    def update_product(self, product_id: str, form: Form) -> StripeObject:
        product = self.get_object("products", product_id)
        product.update({name: value == "true" if name == "active" else value for name, value in form.items()})
        return product

    def create_price(self, form: Form) -> StripeObject:
        interval, lookup_key = form.get("recurring[interval]"), form.get("lookup_key")
        product = self.get_object("products", form["product"])
        for price in self.objects["prices"]:
            if lookup_key and price.get("lookup_key") == lookup_key:
                if form.get("transfer_lookup_key") != "true":
                    raise ApiError(
                        400, f"A price ({price['id']}) already uses that lookup key.", param="lookup_key"
                    )
                price["lookup_key"] = None
        interval_count = int(form.get("recurring[interval_count]", 1))
        return self.add(
            "price",
            product=product["id"],
            **{name: form[name] for name in ("lookup_key", "tax_behavior") if name in form},
            active=True,
            billing_scheme="per_unit",
            currency=form["currency"],
            unit_amount=int(form["unit_amount"]),
            type="recurring" if interval else "one_time",
            recurring=interval
            and {"interval": interval, "interval_count": interval_count, "usage_type": "licensed"},
        )

    def create_customer(self, form: Form) -> StripeObject:
        settings = {"default_payment_method": form.get("payment_method")}
        return self.add("customer", name=form.get("name"), email=form.get("email"), invoice_settings=settings)

    def create_subscription(self, form: Form) -> StripeObject:
        customer, price = (
            self.get_object("customers", form["customer"]),
            self.get_object("prices", form["items[0][price]"]),
        )
        trial, quantity = int(form.get("trial_period_days", 0)), int(form.get("items[0][quantity]", 1))
        has_valid_card = customer["invoice_settings"]["default_payment_method"] == "pm_card_visa"
        period_end = (
            _START_TIMESTAMP + (trial or _INTERVAL_DAYS[price["recurring"]["interval"]]) * _DAY_SECONDS
        )
        shared_fields = {
            "customer": customer["id"],
            "currency": price["currency"],
            "automatic_tax": _DISABLED,
        }
        shared_fields |= {"collection_method": "charge_automatically", "discounts": []}
        subscription = self.add(
            "subscription",
            **shared_fields,
            **dict.fromkeys(["billing_cycle_anchor", "start_date"], _START_TIMESTAMP),
            status="trialing" if trial else "active" if has_valid_card else "incomplete",
            cancel_at_period_end=False,
            cancel_at=None,
            pause_collection=None,
            billing_mode={"type": "flexible"},
            billing_schedules=[],
            invoice_settings={"issuer": {"type": "self"}},
            trial_end=period_end if trial else None,
        )
        item = self.add(
            "subscription_item",
            price=price,
            quantity=quantity,
            subscription=subscription["id"],
            current_period_start=_START_TIMESTAMP,
            current_period_end=period_end,
            discounts=[],
        )
        subscription["items"] = build_list("/v1/subscription_items", [item])
        if not trial:
            subscription["latest_invoice"] = self._create_invoice(item, shared_fields, has_valid_card)["id"]
        return subscription

    def update_subscription(self, subscription_id: str, form: Form) -> StripeObject:
        subscription = self.get_object("subscriptions", subscription_id)
        is_ending = form["cancel_at_period_end"] == "true"
        period_end = subscription["items"]["data"][0]["current_period_end"]
        subscription.update(cancel_at_period_end=is_ending, cancel_at=period_end if is_ending else None)
        return subscription

    def create_webhook_endpoint(self, form: Form) -> StripeObject:
        endpoint = self.add("webhook_endpoint", status="enabled", api_version=form.get("api_version"))
        # Only the response to the creation has the signing secret.
        return self.update_webhook_endpoint(endpoint["id"], form) | {
            "secret": self.get_signing_secret(endpoint["id"])
        }

    def get_signing_secret(self, endpoint_id: str) -> str:
        return "whsec_" + hashlib.sha256(endpoint_id.encode()).hexdigest()[:32]

    def update_webhook_endpoint(self, endpoint_id: str, form: Form) -> StripeObject:
        endpoint = self.get_object("webhook_endpoints", endpoint_id)
        endpoint |= {name: form[name] for name in ("url", "description") if name in form}
        if event_types := get_array_field(form, "enabled_events"):
            endpoint["enabled_events"] = event_types
        if "disabled" in form:
            endpoint["status"] = "disabled" if form["disabled"] == "true" else "enabled"
        return endpoint

    def cancel_subscription(self, subscription_id: str) -> StripeObject:
        subscription = self.get_object("subscriptions", subscription_id)
        subscription.update(status="canceled", canceled_at=_START_TIMESTAMP + _DAY_SECONDS)
        return subscription

    def create_refund(self, form: Form) -> StripeObject:
        payment = self.get_object("payment_intents", form["payment_intent"])
        charge = self.get_object("charges", payment["latest_charge"])
        remaining_amount = payment["amount_received"] - charge["amount_refunded"]
        if not 0 < (amount := int(form.get("amount", remaining_amount))) <= remaining_amount:
            raise ApiError(400, "The refund is more than what is left of the charge.", param="amount")
        charge["amount_refunded"] += amount
        fields = {
            "payment_intent": payment["id"],
            "currency": payment["currency"],
            "reason": form.get("reason"),
        }
        return self.add("refund", **fields, amount=amount, status="succeeded")

    def create_payment_link(self, form: Form) -> StripeObject:
        link = self.add(
            "payment_link",
            **dict.fromkeys(["automatic_tax", "phone_number_collection"], _DISABLED),
            tax_id_collection=_DISABLED | {"required": "never"},
            **dict.fromkeys(["billing_address_collection", "submit_type"], "auto"),
            **dict.fromkeys(["customer_creation", "payment_method_collection"], "always"),
            currency=self.get_object("prices", form["line_items[0][price]"])["currency"],
            active=True,
            after_completion={"type": "hosted_confirmation"},
            allow_promotion_codes=False,
            custom_fields=[],
            custom_text={},
            shipping_options=[],
        )
        link["url"] = f"https://buy.example.com/{link['id']}"
        self.add_event("payment_link.created", link)
        return link

    def get_balance(self) -> StripeObject:
        funds: dict[str, int] = defaultdict(int)
        for payment in self.objects["payment_intents"]:
            funds[payment["currency"]] += payment["amount_received"]
        for refund in self.objects["refunds"]:
            funds[refund["currency"]] -= refund["amount"]
        available = [{"amount": amount, "currency": currency} for currency, amount in funds.items()]
        return {"object": "balance", "livemode": self.live, "available": available, "pending": []}

    def _create_invoice(
        self, item: StripeObject, shared_fields: StripeObject, has_valid_card: bool
    ) -> StripeObject:
        total, currency = item["price"]["unit_amount"] * item["quantity"], shared_fields["currency"]
        paid = total if has_valid_card else 0
        charge = self.add_charge(total, currency, is_paid=has_valid_card)
        payment = self.add(
            "payment_intent",
            **dict.fromkeys(["capture_method", "confirmation_method"], "automatic"),
            amount=total,
            amount_received=paid,
            currency=currency,
            customer=shared_fields["customer"],
            status="succeeded" if has_valid_card else "requires_payment_method",
            last_payment_error=None if has_valid_card else {"type": "card_error", "code": "card_declined"},
            latest_charge=charge["id"],
            payment_method_types=["card"],
        )
        payment["client_secret"] = f"{payment['id']}_secret_sandbox"
        line = self.add(
            "line_item",
            amount=total,
            currency=currency,
            subtotal=total,
            discounts=[],
            pricing={
                "type": "price_details",
                "price_details": {"price": item["price"]["id"], "product": item["price"]["product"]},
            },
            quantity=item["quantity"],
            discountable=True,
            period={"start": _START_TIMESTAMP, "end": _START_TIMESTAMP},
        )
        invoice = self.add(
            "invoice",
            **shared_fields,
            **dict.fromkeys(_UNUSED_INVOICE_AMOUNTS, 0),
            **dict.fromkeys(["amount_due", "subtotal", "total"], total),
            **dict.fromkeys(["period_start", "period_end"], _START_TIMESTAMP),
            amount_paid=paid,
            amount_remaining=total - paid,
            attempt_count=1,
            attempted=True,
            auto_advance=False,
            issuer={"type": "self"},
            status="paid" if has_valid_card else "open",
            parent={
                "type": "subscription_details",
                "subscription_details": {"subscription": item["subscription"]},
            },
            lines=build_list("/v1/invoices/lines", [line]),
            hosted_invoice_url="https://invoice.example.com/private",
            default_tax_rates=[],
            payment_settings={},
            status_transitions={},
        )
        self.add(
            "invoice_payment",
            invoice=invoice["id"],
            payment={"type": "payment_intent", "payment_intent": payment["id"]},
            amount_requested=total,
            currency=currency,
            is_default=True,
            status=invoice["status"],
            status_transitions={},
        )
        self.add_event("invoice.paid" if has_valid_card else "invoice.payment_failed", invoice)
        return invoice
