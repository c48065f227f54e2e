interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects
  response:
    body:
      string: '[{"id": "acmecrmstagingdbabcd", "ref": "acmecrmstagingdbabcd", "organization_id":
        "acme", "organization_slug": "acme", "name": "acme-crm-staging", "region":
        "eu-west-1", "created_at": "2026-03-02T09:00:00Z", "status": "ACTIVE_HEALTHY",
        "database": {"host": "db.acmecrmstagingdbabcd.supabase.co", "version": "17.4.1",
        "postgres_engine": "17", "release_channel": "ga"}}, {"id": "acmecrmproductiondba",
        "ref": "acmecrmproductiondba", "organization_id": "acme", "organization_slug":
        "acme", "name": "acme-crm-production", "region": "eu-west-1", "created_at":
        "2026-03-02T09:00:00Z", "status": "ACTIVE_HEALTHY", "database": {"host": "db.acmecrmproductiondba.supabase.co",
        "version": "17.4.1", "postgres_engine": "17", "release_channel": "ga"}}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_supabase_projects
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    mapped_ref: acmecrmstagingdbabcd
    projects:
    - name: acme-crm-staging
      organization_slug: acme
      ref: acmecrmstagingdbabcd
      region: eu-west-1
      status: ACTIVE_HEALTHY
    - name: acme-crm-production
      organization_slug: acme
      ref: acmecrmproductiondba
      region: eu-west-1
      status: ACTIVE_HEALTHY
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
