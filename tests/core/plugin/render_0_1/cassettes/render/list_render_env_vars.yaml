interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.render.com/v1/services/srv-staging/env-vars?limit=100
  response:
    body:
      string: '[{"cursor": "DATABASE_URL", "envVar": {"key": "DATABASE_URL", "value":
        "[REDACTED]"}}, {"cursor": "GREETING", "envVar": {"key": "GREETING", "value":
        "[REDACTED]"}}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_render_env_vars
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    names:
    - DATABASE_URL
    - GREETING
  mappings:
    production:
      serviceId: srv-production
    staging:
      serviceId: srv-staging
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
