interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/secrets
  response:
    body:
      string: '[{"name": "MAIL_FROM", "value": "[REDACTED]", "updated_at": "2026-03-02T09:00:00Z"},
        {"name": "MAIL_API_KEY", "value": "[REDACTED]", "updated_at": "2027-01-04T12:00:00.000Z"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/secrets
  response:
    body:
      string: '[{"name": "MAIL_FROM", "value": "[REDACTED]", "updated_at": "2026-03-02T09:00:00Z"},
        {"name": "MAIL_API_KEY", "value": "[REDACTED]", "updated_at": "2027-01-04T12:00:00.000Z"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '["MAIL_API_KEY"]'
    headers:
      content-type:
      - application/json
    method: DELETE
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/secrets
  response:
    body:
      string: ''
    headers: {}
    status:
      code: 200
      message: OK
metadata:
  action: delete_supabase_secret
  arguments:
    environment: staging
    key: MAIL_API_KEY
  clock: '2027-01-04T12:00:00.000Z'
  data:
    deleted: true
    name: MAIL_API_KEY
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
