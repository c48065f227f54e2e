interactions:
- request:
    body: '[{"name": "MAIL_API_KEY", "value": "[REDACTED]"}]'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/secrets
  response:
    body:
      string: ''
    headers: {}
    status:
      code: 201
      message: Created
metadata:
  action: set_supabase_secret
  arguments:
    environment: staging
    key: MAIL_API_KEY
    value: stands-in-for-a-secret-argument
  clock: '2027-01-04T12:00:00.000Z'
  data:
    name: MAIL_API_KEY
    set: true
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
