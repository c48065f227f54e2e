interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/functions/send-welcome
  response:
    body:
      string: '{"id": "6f1d7c52-0000-4000-8000-000000000001", "slug": "send-welcome",
        "name": "send-welcome", "status": "ACTIVE", "version": 3, "created_at": 1772442000000,
        "updated_at": 1773651600000, "verify_jwt": true, "entrypoint_path": "supabase/functions/send-welcome/index.ts"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_supabase_function
  arguments:
    environment: staging
    slug: send-welcome
  clock: '2027-01-04T12:00:00.000Z'
  data:
    created_at: '2026-03-02T09:00:00.000Z'
    entrypoint_path: supabase/functions/send-welcome/index.ts
    name: send-welcome
    slug: send-welcome
    status: ACTIVE
    updated_at: '2026-03-16T09:00:00.000Z'
    url: https://acmecrmstagingdbabcd.supabase.co/functions/v1/send-welcome
    verify_jwt: true
    version: 3
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
