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
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/health?services=db&services=rest&services=auth&services=storage&services=realtime
  response:
    body:
      string: '[{"name": "db", "healthy": true, "status": "ACTIVE_HEALTHY"}, {"name":
        "rest", "healthy": true, "status": "ACTIVE_HEALTHY"}, {"name": "auth", "healthy":
        true, "status": "ACTIVE_HEALTHY"}, {"name": "storage", "healthy": true, "status":
        "ACTIVE_HEALTHY"}, {"name": "realtime", "healthy": true, "status": "ACTIVE_HEALTHY"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_supabase_project_context
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    api_url: https://acmecrmstagingdbabcd.supabase.co
    name: acme-crm-staging
    organization_slug: acme
    postgres_version: 17.4.1
    ref: acmecrmstagingdbabcd
    region: eu-west-1
    services:
    - name: db
      status: ACTIVE_HEALTHY
    - name: rest
      status: ACTIVE_HEALTHY
    - name: auth
      status: ACTIVE_HEALTHY
    - name: storage
      status: ACTIVE_HEALTHY
    - name: realtime
      status: ACTIVE_HEALTHY
    status: ACTIVE_HEALTHY
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
