interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/events?limit=20
  response:
    body:
      string: '{"object": "list", "url": "/v1/events", "data": [{"id": "evt_test0003",
        "object": "event", "created": 1767225603, "livemode": false, "metadata": {},
        "type": "payment_link.created", "pending_webhooks": 0, "data": {"object":
        {"id": "plink_test0001", "object": "payment_link", "created": 1767225601,
        "livemode": false, "metadata": {}, "automatic_tax": {"enabled": false}, "phone_number_collection":
        {"enabled": false}, "tax_id_collection": {"enabled": false, "required": "never"},
        "billing_address_collection": "auto", "submit_type": "auto", "customer_creation":
        "always", "payment_method_collection": "always", "currency": "usd", "active":
        true, "after_completion": {"type": "hosted_confirmation"}, "allow_promotion_codes":
        false, "custom_fields": [], "custom_text": {}, "shipping_options": [], "url":
        "https://buy.example.com/plink_test0001"}}}, {"id": "evt_test0002", "object":
        "event", "created": 1767225602, "livemode": false, "metadata": {}, "type":
        "invoice.paid", "pending_webhooks": 0, "data": {"object": {"id": "in_test0002",
        "object": "invoice", "created": 1767225602, "livemode": false, "metadata":
        {}, "customer": "cus_test0002", "currency": "usd", "automatic_tax": {"enabled":
        false}, "collection_method": "charge_automatically", "discounts": [], "amount_overpaid":
        0, "amount_paid_off_stripe": 0, "amount_shipping": 0, "post_payment_credit_notes_amount":
        0, "pre_payment_credit_notes_amount": 0, "starting_balance": 0, "amount_due":
        59700, "subtotal": 59700, "total": 59700, "period_start": 1767225600, "period_end":
        1767225600, "amount_paid": 59700, "amount_remaining": 0, "attempt_count":
        1, "attempted": true, "auto_advance": false, "issuer": {"type": "self"}, "status":
        "paid", "parent": {"type": "subscription_details", "subscription_details":
        {"subscription": "sub_test0002"}}, "lines": {"object": "list", "url": "/v1/invoices/lines",
        "data": [{"id": "il_test0002", "object": "line_item", "created": 1767225602,
        "livemode": false, "metadata": {}, "amount": 59700, "currency": "usd", "subtotal":
        59700, "discounts": [], "pricing": {"type": "price_details", "price_details":
        {"price": "price_test0003", "product": "prod_test0003"}}, "quantity": 3, "discountable":
        true, "period": {"start": 1767225600, "end": 1767225600}}], "has_more": false},
        "hosted_invoice_url": "https://invoice.example.com/private", "default_tax_rates":
        [], "payment_settings": {}, "status_transitions": {}}}}, {"id": "evt_test0001",
        "object": "event", "created": 1767225601, "livemode": false, "metadata": {},
        "type": "invoice.paid", "pending_webhooks": 0, "data": {"object": {"id": "in_test0001",
        "object": "invoice", "created": 1767225601, "livemode": false, "metadata":
        {}, "customer": "cus_test0001", "currency": "usd", "automatic_tax": {"enabled":
        false}, "collection_method": "charge_automatically", "discounts": [], "amount_overpaid":
        0, "amount_paid_off_stripe": 0, "amount_shipping": 0, "post_payment_credit_notes_amount":
        0, "pre_payment_credit_notes_amount": 0, "starting_balance": 0, "amount_due":
        4900, "subtotal": 4900, "total": 4900, "period_start": 1767225600, "period_end":
        1767225600, "amount_paid": 4900, "amount_remaining": 0, "attempt_count": 1,
        "attempted": true, "auto_advance": false, "issuer": {"type": "self"}, "status":
        "paid", "parent": {"type": "subscription_details", "subscription_details":
        {"subscription": "sub_test0001"}}, "lines": {"object": "list", "url": "/v1/invoices/lines",
        "data": [{"id": "il_test0001", "object": "line_item", "created": 1767225601,
        "livemode": false, "metadata": {}, "amount": 4900, "currency": "usd", "subtotal":
        4900, "discounts": [], "pricing": {"type": "price_details", "price_details":
        {"price": "price_test0002", "product": "prod_test0002"}}, "quantity": 1, "discountable":
        true, "period": {"start": 1767225600, "end": 1767225600}}], "has_more": false},
        "hosted_invoice_url": "https://invoice.example.com/private", "default_tax_rates":
        [], "payment_settings": {}, "status_transitions": {}}}}], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_stripe_events
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    events:
    - created: '2026-01-01T00:00:03.000Z'
      id: evt_test0003
      object:
        id: plink_test0001
        object: payment_link
      pending_webhooks: 0
      type: payment_link.created
    - created: '2026-01-01T00:00:02.000Z'
      id: evt_test0002
      object:
        id: in_test0002
        object: invoice
        status: paid
      pending_webhooks: 0
      type: invoice.paid
    - created: '2026-01-01T00:00:01.000Z'
      id: evt_test0001
      object:
        id: in_test0001
        object: invoice
        status: paid
      pending_webhooks: 0
      type: invoice.paid
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
