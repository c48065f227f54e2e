interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/payment_intents?limit=100&expand[0]=data.latest_charge
  response:
    body:
      string: '{"object": "list", "url": "/v1/payment_intents", "data": [{"id": "pi_test0002",
        "object": "payment_intent", "created": 1767225602, "livemode": false, "metadata":
        {}, "capture_method": "automatic", "confirmation_method": "automatic", "amount":
        59700, "amount_received": 59700, "currency": "usd", "customer": "cus_test0002",
        "status": "succeeded", "last_payment_error": null, "latest_charge": {"id":
        "ch_test0002", "object": "charge", "created": 1767225602, "livemode": false,
        "metadata": {}, "captured": true, "paid": true, "disputed": false, "refunded":
        false, "amount": 59700, "amount_captured": 59700, "amount_refunded": 0, "billing_details":
        {}, "currency": "usd", "status": "succeeded"}, "payment_method_types": ["card"],
        "client_secret": "[REDACTED]"}, {"id": "pi_test0001", "object": "payment_intent",
        "created": 1767225601, "livemode": false, "metadata": {}, "capture_method":
        "automatic", "confirmation_method": "automatic", "amount": 4900, "amount_received":
        4900, "currency": "usd", "customer": "cus_test0001", "status": "succeeded",
        "last_payment_error": null, "latest_charge": {"id": "ch_test0001", "object":
        "charge", "created": 1767225601, "livemode": false, "metadata": {}, "captured":
        true, "paid": true, "disputed": false, "refunded": false, "amount": 4900,
        "amount_captured": 4900, "amount_refunded": 0, "billing_details": {}, "currency":
        "usd", "status": "succeeded"}, "payment_method_types": ["card"], "client_secret":
        "[REDACTED]"}], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: payment_intent=pi_test0002&amount=500
    headers:
      content-type:
      - application/x-www-form-urlencoded
      stripe-version:
      - 2026-12-16.endive
    method: POST
    uri: https://api.stripe.com/v1/refunds
  response:
    body:
      string: '{"id": "re_test0001", "object": "refund", "created": 1767225601, "livemode":
        false, "metadata": {}, "payment_intent": "pi_test0002", "currency": "usd",
        "reason": null, "amount": 500, "status": "succeeded"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: create_stripe_refund
  arguments:
    amount: 500
    environment: staging
    payment: pi_test0002
  clock: '2027-01-04T12:00:00.000Z'
  data:
    amount: 5.00 USD
    id: re_test0001
    payment: pi_test0002
    status: succeeded
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
