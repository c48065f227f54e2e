interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/webhook_endpoints/we_test0002
  response:
    body:
      string: '{"id": "we_test0002", "object": "webhook_endpoint", "created": 1767225602,
        "livemode": false, "metadata": {}, "status": "enabled", "api_version": null,
        "url": "https://staging.crm.example.com/api/checkout", "enabled_events": ["checkout.session.completed"]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: disabled=true
    headers:
      content-type:
      - application/x-www-form-urlencoded
      stripe-version:
      - 2026-12-16.endive
    method: POST
    uri: https://api.stripe.com/v1/webhook_endpoints/we_test0002
  response:
    body:
      string: '{"id": "we_test0002", "object": "webhook_endpoint", "created": 1767225602,
        "livemode": false, "metadata": {}, "status": "disabled", "api_version": null,
        "url": "https://staging.crm.example.com/api/checkout", "enabled_events": ["checkout.session.completed"]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: update_stripe_webhook_endpoint
  arguments:
    disabled: true
    endpoint: we_test0002
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    enabled_events:
    - checkout.session.completed
    id: we_test0002
    status: disabled
    url: https://staging.crm.example.com/api/checkout
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
