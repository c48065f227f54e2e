interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/products?limit=20
  response:
    body:
      string: '{"object": "list", "url": "/v1/products", "data": [{"id": "prod_test0002",
        "object": "product", "created": 1767225602, "livemode": false, "metadata":
        {}, "name": "Acme CRM Team", "description": null, "active": true, "marketing_features":
        [], "images": [], "updated": 1767225600}, {"id": "prod_test0001", "object":
        "product", "created": 1767225601, "livemode": false, "metadata": {}, "name":
        "Acme CRM Starter", "description": null, "active": true, "marketing_features":
        [], "images": [], "updated": 1767225600}], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_stripe_products
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    products:
    - active: true
      created: '2026-01-01T00:00:02.000Z'
      id: prod_test0002
      name: Acme CRM Team
    - active: true
      created: '2026-01-01T00:00:01.000Z'
      id: prod_test0001
      name: Acme CRM Starter
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
