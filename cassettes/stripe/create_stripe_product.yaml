interactions:
- request:
    body: name=Acme+CRM+Enterprise&description=Single+sign-on
    headers:
      content-type:
      - application/x-www-form-urlencoded
      stripe-version:
      - 2026-12-16.endive
    method: POST
    uri: https://api.stripe.com/v1/products
  response:
    body:
      string: '{"id": "prod_test0003", "object": "product", "created": 1767225603,
        "livemode": false, "metadata": {}, "name": "Acme CRM Enterprise", "description":
        "Single sign-on", "active": true, "marketing_features": [], "images": [],
        "updated": 1767225600}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: create_stripe_product
  arguments:
    description: Single sign-on
    environment: staging
    name: Acme CRM Enterprise
  clock: '2027-01-04T12:00:00.000Z'
  data:
    active: true
    created: '2026-01-01T00:00:03.000Z'
    description: Single sign-on
    id: prod_test0003
    name: Acme CRM Enterprise
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
