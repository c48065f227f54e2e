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
metadata:
  action: list_supabase_secrets
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    names:
    - MAIL_API_KEY
    - MAIL_FROM
    total: 2
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
