interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/prices?limit=20&expand[0]=data.product&expand[1]=data.tiers
  response:
    body:
      string: '{"object": "list", "url": "/v1/prices", "data": [{"id": "price_test0003",
        "object": "price", "created": 1767225603, "livemode": false, "metadata": {},
        "product": {"id": "prod_test0003", "object": "product", "created": 1767225603,
        "livemode": false, "metadata": {}, "name": "Acme CRM Enterprise", "description":
        "Audit trail", "active": true, "marketing_features": [], "images": [], "updated":
        1767225600}, "active": true, "billing_scheme": "per_unit", "currency": "usd",
        "unit_amount": 19900, "type": "recurring", "recurring": {"interval": "month",
        "interval_count": 1, "usage_type": "licensed"}}, {"id": "price_test0002",
        "object": "price", "created": 1767225602, "livemode": false, "metadata": {},
        "product": {"id": "prod_test0002", "object": "product", "created": 1767225602,
        "livemode": false, "metadata": {}, "name": "Acme CRM Team", "description":
        null, "active": true, "marketing_features": [], "images": [], "updated": 1767225600},
        "active": true, "billing_scheme": "per_unit", "currency": "usd", "unit_amount":
        4900, "type": "recurring", "recurring": {"interval": "month", "interval_count":
        1, "usage_type": "licensed"}}, {"id": "price_test0001", "object": "price",
        "created": 1767225601, "livemode": false, "metadata": {}, "product": {"id":
        "prod_test0001", "object": "product", "created": 1767225601, "livemode": false,
        "metadata": {}, "name": "Acme CRM Starter", "description": null, "active":
        true, "marketing_features": [], "images": [], "updated": 1767225600}, "active":
        true, "billing_scheme": "per_unit", "currency": "usd", "unit_amount": 1900,
        "type": "recurring", "recurring": {"interval": "month", "interval_count":
        1, "usage_type": "licensed"}}], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_stripe_prices
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    prices:
    - active: true
      currency: usd
      id: price_test0003
      product: prod_test0003
      product_name: Acme CRM Enterprise
      recurring_interval: month
      terms: 199.00 USD every month
      unit_amount: 19900
    - active: true
      currency: usd
      id: price_test0002
      product: prod_test0002
      product_name: Acme CRM Team
      recurring_interval: month
      terms: 49.00 USD every month
      unit_amount: 4900
    - active: true
      currency: usd
      id: price_test0001
      product: prod_test0001
      product_name: Acme CRM Starter
      recurring_interval: month
      terms: 19.00 USD every month
      unit_amount: 1900
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
