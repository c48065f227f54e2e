interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.render.com/v1/services/srv-staging/env-vars?limit=100
  response:
    body:
      string: '[{"cursor": "DATABASE_URL", "envVar": {"key": "DATABASE_URL", "value":
        "[REDACTED]"}}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"value": "[REDACTED]"}'
    headers:
      content-type:
      - application/json
    method: PUT
    uri: https://api.render.com/v1/services/srv-staging/env-vars/GREETING
  response:
    body:
      string: '{"key": "GREETING", "value": "[REDACTED]"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: set_render_env_var
  arguments:
    environment: staging
    key: GREETING
    value: stands-in-for-a-secret-argument
  clock: '2027-01-04T12:00:00.000Z'
  data:
    key: GREETING
    note: It takes effect with the next deploy.
  mappings:
    production:
      serviceId: srv-production
    staging:
      serviceId: srv-staging
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
