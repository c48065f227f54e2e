interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/invoices?limit=20&customer=cus_test0002&expand[0]=data.payments
  response:
    body:
      string: '{"object": "list", "url": "/v1/invoices", "data": [{"id": "in_test0002",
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
        [], "payment_settings": {}, "status_transitions": {}, "payments": {"object":
        "list", "url": "/v1/invoice_payments", "data": [{"id": "inpay_test0002", "object":
        "invoice_payment", "created": 1767225602, "livemode": false, "metadata": {},
        "invoice": "in_test0002", "payment": {"type": "payment_intent", "payment_intent":
        "pi_test0002"}, "amount_requested": 59700, "currency": "usd", "is_default":
        true, "status": "paid", "status_transitions": {}}], "has_more": false}}],
        "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_stripe_invoices
  arguments:
    customer: cus_test0002
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    invoices:
    - amount_due: 597.00 USD
      amount_paid: 597.00 USD
      amount_remaining: 0.00 USD
      attempt_count: 1
      created: '2026-01-01T00:00:02.000Z'
      customer: cus_test0002
      id: in_test0002
      payment: pi_test0002
      status: paid
      subscription: sub_test0002
      total: 597.00 USD
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
