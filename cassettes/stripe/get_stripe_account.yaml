interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/account
  response:
    body:
      string: '{"id": "acct_sandbox", "object": "account", "business_profile": {"name":
        "Acme"}, "country": "US", "default_currency": "usd", "charges_enabled": true,
        "payouts_enabled": true}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_stripe_account
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    charges_enabled: true
    country: US
    default_currency: usd
    id: acct_sandbox
    mode: test
    name: Acme
    payouts_enabled: true
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
