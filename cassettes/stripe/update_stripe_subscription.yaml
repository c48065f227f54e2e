interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/subscriptions/sub_test0002
  response:
    body:
      string: '{"id": "sub_test0002", "object": "subscription", "created": 1767225602,
        "livemode": false, "metadata": {}, "customer": "cus_test0002", "currency":
        "usd", "automatic_tax": {"enabled": false}, "collection_method": "charge_automatically",
        "discounts": [], "billing_cycle_anchor": 1767225600, "start_date": 1767225600,
        "status": "active", "cancel_at_period_end": false, "cancel_at": null, "pause_collection":
        null, "billing_mode": {"type": "flexible"}, "billing_schedules": [], "invoice_settings":
        {"issuer": {"type": "self"}}, "trial_end": null, "items": {"object": "list",
        "url": "/v1/subscription_items", "data": [{"id": "si_test0002", "object":
        "subscription_item", "created": 1767225602, "livemode": false, "metadata":
        {}, "price": {"id": "price_test0003", "object": "price", "created": 1767225603,
        "livemode": false, "metadata": {}, "product": "prod_test0003", "active": true,
        "billing_scheme": "per_unit", "currency": "usd", "unit_amount": 19900, "type":
        "recurring", "recurring": {"interval": "month", "interval_count": 1, "usage_type":
        "licensed"}}, "quantity": 3, "subscription": "sub_test0002", "current_period_start":
        1767225600, "current_period_end": 1769817600, "discounts": []}], "has_more":
        false}, "latest_invoice": "in_test0002"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: cancel_at_period_end=true
    headers:
      content-type:
      - application/x-www-form-urlencoded
      stripe-version:
      - 2026-12-16.endive
    method: POST
    uri: https://api.stripe.com/v1/subscriptions/sub_test0002
  response:
    body:
      string: '{"id": "sub_test0002", "object": "subscription", "created": 1767225602,
        "livemode": false, "metadata": {}, "customer": "cus_test0002", "currency":
        "usd", "automatic_tax": {"enabled": false}, "collection_method": "charge_automatically",
        "discounts": [], "billing_cycle_anchor": 1767225600, "start_date": 1767225600,
        "status": "active", "cancel_at_period_end": true, "cancel_at": 1769817600,
        "pause_collection": null, "billing_mode": {"type": "flexible"}, "billing_schedules":
        [], "invoice_settings": {"issuer": {"type": "self"}}, "trial_end": null, "items":
        {"object": "list", "url": "/v1/subscription_items", "data": [{"id": "si_test0002",
        "object": "subscription_item", "created": 1767225602, "livemode": false, "metadata":
        {}, "price": {"id": "price_test0003", "object": "price", "created": 1767225603,
        "livemode": false, "metadata": {}, "product": "prod_test0003", "active": true,
        "billing_scheme": "per_unit", "currency": "usd", "unit_amount": 19900, "type":
        "recurring", "recurring": {"interval": "month", "interval_count": 1, "usage_type":
        "licensed"}}, "quantity": 3, "subscription": "sub_test0002", "current_period_start":
        1767225600, "current_period_end": 1769817600, "discounts": []}], "has_more":
        false}, "latest_invoice": "in_test0002"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: update_stripe_subscription
  arguments:
    cancel_at_period_end: true
    environment: staging
    subscription: sub_test0002
  clock: '2027-01-04T12:00:00.000Z'
  data:
    cancel_at: '2026-01-31T00:00:00.000Z'
    cancel_at_period_end: true
    current_period_end: '2026-01-31T00:00:00.000Z'
    customer: cus_test0002
    id: sub_test0002
    items:
    - price: price_test0003
      quantity: 3
      terms: 597.00 USD (3 x 199.00 USD) every month
    latest_invoice: in_test0002
    status: active
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
