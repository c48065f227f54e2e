interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/charges?created[gte]=1798977600&created[lt]=1798977601&limit=100
  response:
    body:
      string: '{"object": "list", "url": "/v1/charges", "data": [], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/charges?created[gte]=1798977601&created[lt]=1799020801&limit=100
  response:
    body:
      string: '{"object": "list", "url": "/v1/charges", "data": [], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/charges?created[gte]=1799020801&created[lt]=1799053201&limit=100
  response:
    body:
      string: '{"object": "list", "url": "/v1/charges", "data": [], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/charges?created[gte]=1799053201&created[lt]=1799062201&limit=100
  response:
    body:
      string: '{"object": "list", "url": "/v1/charges", "data": [], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/charges?created[gte]=1799062201&created[lt]=1799064001&limit=100
  response:
    body:
      string: '{"object": "list", "url": "/v1/charges", "data": [], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_stripe_payment_outcomes
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    failed: 0
    read_from: '2027-01-03T12:00:00.000Z'
    total: 0
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
