interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/customers?limit=20
  response:
    body:
      string: '{"object": "list", "url": "/v1/customers", "data": [{"id": "cus_test0002",
        "object": "customer", "created": 1767225602, "livemode": false, "metadata":
        {}, "name": "Example Shop", "email": null, "invoice_settings": {"default_payment_method":
        "pm_card_visa"}}, {"id": "cus_test0001", "object": "customer", "created":
        1767225601, "livemode": false, "metadata": {}, "name": "Example Ltd", "email":
        "billing@example.com", "invoice_settings": {"default_payment_method": "pm_card_visa"}}],
        "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_stripe_customers
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    customers:
    - created: '2026-01-01T00:00:02.000Z'
      has_default_payment_method: true
      id: cus_test0002
      name: Example Shop
    - created: '2026-01-01T00:00:01.000Z'
      has_default_payment_method: true
      id: cus_test0001
      name: Example Ltd
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
