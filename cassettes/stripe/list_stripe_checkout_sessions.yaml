interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/checkout/sessions?limit=20
  response:
    body:
      string: '{"object": "list", "url": "/v1/checkout/sessions", "data": [{"id":
        "cs_test0001", "object": "checkout.session", "created": 1767225601, "livemode":
        false, "metadata": {}, "mode": "subscription", "status": "complete", "payment_status":
        "paid", "customer": "cus_test0001", "customer_email": "billing@example.com",
        "subscription": "sub_test0001", "payment_intent": null, "amount_total": 4900,
        "currency": "usd", "expires_at": 1767312000, "automatic_tax": {"enabled":
        false}, "payment_method_types": ["card"], "custom_fields": [], "custom_text":
        {}, "shipping_options": []}], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_stripe_checkout_sessions
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    checkout_sessions:
    - amount_total: 49.00 USD
      created: '2026-01-01T00:00:01.000Z'
      customer: cus_test0001
      id: cs_test0001
      mode: subscription
      payment_status: paid
      status: complete
      subscription: sub_test0001
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
