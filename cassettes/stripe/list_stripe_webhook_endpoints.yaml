interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/webhook_endpoints?limit=20
  response:
    body:
      string: '{"object": "list", "url": "/v1/webhook_endpoints", "data": [{"id":
        "we_test0002", "object": "webhook_endpoint", "created": 1767225602, "livemode":
        false, "metadata": {}, "status": "disabled", "api_version": null, "url": "https://staging.crm.example.com/api/checkout",
        "enabled_events": ["checkout.session.completed"]}, {"id": "we_test0001", "object":
        "webhook_endpoint", "created": 1767225601, "livemode": false, "metadata":
        {}, "url": "https://staging.crm.example.com/api/stripe", "status": "enabled",
        "enabled_events": ["invoice.paid"]}], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_stripe_webhook_endpoints
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    webhook_endpoints:
    - enabled_events:
      - checkout.session.completed
      id: we_test0002
      status: disabled
      url: https://staging.crm.example.com/api/checkout
    - enabled_events:
      - invoice.paid
      id: we_test0001
      status: enabled
      url: https://staging.crm.example.com/api/stripe
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
