interactions:
- request:
    body: url=https%3A%2F%2Fstaging.crm.example.com%2Fapi%2Fcheckout&enabled_events[0]=checkout.session.completed
    headers:
      content-type:
      - application/x-www-form-urlencoded
      stripe-version:
      - 2026-12-16.endive
    method: POST
    uri: https://api.stripe.com/v1/webhook_endpoints
  response:
    body:
      string: '{"id": "we_test0002", "object": "webhook_endpoint", "created": 1767225602,
        "livemode": false, "metadata": {}, "status": "enabled", "api_version": null,
        "url": "https://staging.crm.example.com/api/checkout", "enabled_events": ["checkout.session.completed"],
        "secret": "[REDACTED]"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: create_stripe_webhook_endpoint
  arguments:
    enabled_events:
    - checkout.session.completed
    environment: staging
    store: false
    url: https://staging.crm.example.com/api/checkout
  clock: '2027-01-04T12:00:00.000Z'
  data:
    enabled_events:
    - checkout.session.completed
    id: we_test0002
    limitation: The signing secret was not stored. store is false. A person copies
      it from Stripe's Dashboard.
    status: enabled
    url: https://staging.crm.example.com/api/checkout
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
