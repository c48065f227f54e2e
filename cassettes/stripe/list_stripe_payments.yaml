interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/payment_intents?limit=20&expand[0]=data.latest_charge
  response:
    body:
      string: '{"object": "list", "url": "/v1/payment_intents", "data": [{"id": "pi_test0002",
        "object": "payment_intent", "created": 1767225602, "livemode": false, "metadata":
        {}, "capture_method": "automatic", "confirmation_method": "automatic", "amount":
        59700, "amount_received": 59700, "currency": "usd", "customer": "cus_test0002",
        "status": "succeeded", "last_payment_error": null, "latest_charge": {"id":
        "ch_test0002", "object": "charge", "created": 1767225602, "livemode": false,
        "metadata": {}, "captured": true, "paid": true, "disputed": false, "refunded":
        false, "amount": 59700, "amount_captured": 59700, "amount_refunded": 500,
        "billing_details": {}, "currency": "usd", "status": "succeeded"}, "payment_method_types":
        ["card"], "client_secret": "[REDACTED]"}, {"id": "pi_test0001", "object":
        "payment_intent", "created": 1767225601, "livemode": false, "metadata": {},
        "capture_method": "automatic", "confirmation_method": "automatic", "amount":
        4900, "amount_received": 4900, "currency": "usd", "customer": "cus_test0001",
        "status": "succeeded", "last_payment_error": null, "latest_charge": {"id":
        "ch_test0001", "object": "charge", "created": 1767225601, "livemode": false,
        "metadata": {}, "captured": true, "paid": true, "disputed": false, "refunded":
        false, "amount": 4900, "amount_captured": 4900, "amount_refunded": 0, "billing_details":
        {}, "currency": "usd", "status": "succeeded"}, "payment_method_types": ["card"],
        "client_secret": "[REDACTED]"}], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/invoice_payments?limit=100&created[gte]=1767139201
  response:
    body:
      string: '{"object": "list", "url": "/v1/invoice_payments", "data": [{"id": "inpay_test0002",
        "object": "invoice_payment", "created": 1767225602, "livemode": false, "metadata":
        {}, "invoice": "in_test0002", "payment": {"type": "payment_intent", "payment_intent":
        "pi_test0002"}, "amount_requested": 59700, "currency": "usd", "is_default":
        true, "status": "paid", "status_transitions": {}}, {"id": "inpay_test0001",
        "object": "invoice_payment", "created": 1767225601, "livemode": false, "metadata":
        {}, "invoice": "in_test0001", "payment": {"type": "payment_intent", "payment_intent":
        "pi_test0001"}, "amount_requested": 4900, "currency": "usd", "is_default":
        true, "status": "paid", "status_transitions": {}}], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_stripe_payments
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    payments:
    - amount: 597.00 USD
      created: '2026-01-01T00:00:02.000Z'
      customer: cus_test0002
      id: pi_test0002
      invoice: in_test0002
      refunded: 5.00 USD
      status: succeeded
    - amount: 49.00 USD
      created: '2026-01-01T00:00:01.000Z'
      customer: cus_test0001
      id: pi_test0001
      invoice: in_test0001
      status: succeeded
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
