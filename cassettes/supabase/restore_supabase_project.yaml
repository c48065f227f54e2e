interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd
  response:
    body:
      string: '{"id": "acmecrmstagingdbabcd", "ref": "acmecrmstagingdbabcd", "organization_id":
        "acme", "organization_slug": "acme", "name": "acme-crm-staging", "region":
        "eu-west-1", "created_at": "2026-03-02T09:00:00Z", "status": "ACTIVE_HEALTHY",
        "database": {"host": "db.acmecrmstagingdbabcd.supabase.co", "version": "17.4.1",
        "postgres_engine": "17", "release_channel": "ga"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: restore_supabase_project
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    ref: acmecrmstagingdbabcd
    restore_started: false
    status: ACTIVE_HEALTHY
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
