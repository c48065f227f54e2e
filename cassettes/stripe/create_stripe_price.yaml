interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/products/prod_test0003
  response:
    body:
      string: '{"id": "prod_test0003", "object": "product", "created": 1767225603,
        "livemode": false, "metadata": {}, "name": "Acme CRM Enterprise", "description":
        "Audit trail", "active": true, "marketing_features": [], "images": [], "updated":
        1767225600}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: product=prod_test0003&currency=usd&unit_amount=19900&recurring[interval]=month
    headers:
      content-type:
      - application/x-www-form-urlencoded
      stripe-version:
      - 2026-12-16.endive
    method: POST
    uri: https://api.stripe.com/v1/prices
  response:
    body:
      string: '{"id": "price_test0003", "object": "price", "created": 1767225603,
        "livemode": false, "metadata": {}, "product": "prod_test0003", "active": true,
        "billing_scheme": "per_unit", "currency": "usd", "unit_amount": 19900, "type":
        "recurring", "recurring": {"interval": "month", "interval_count": 1, "usage_type":
        "licensed"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: create_stripe_price
  arguments:
    currency: usd
    environment: staging
    product: prod_test0003
    recurring_interval: month
    unit_amount: 19900
  clock: '2027-01-04T12:00:00.000Z'
  data:
    active: true
    currency: usd
    id: price_test0003
    product: prod_test0003
    recurring_interval: month
    terms: 199.00 USD every month
    unit_amount: 19900
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
