interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/balance
  response:
    body:
      string: '{"object": "balance", "livemode": false, "available": [{"amount": 64100,
        "currency": "usd"}], "pending": []}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_stripe_balance
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    available:
    - 641.00 USD
    pending: []
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
