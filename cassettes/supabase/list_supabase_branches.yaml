interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/branches
  response:
    body:
      string: '[{"id": "00000000-0000-4000-8000-000000000001", "name": "try-invoices",
        "project_ref": "acmecrmstagbranchaab", "parent_project_ref": "acmecrmstagingdbabcd",
        "region": "eu-west-1", "status": "CREATING_PROJECT", "is_default": false,
        "persistent": false, "with_data": false, "created_at": "2026-03-02T09:00:00Z",
        "updated_at": "2026-03-02T09:00:00Z"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_supabase_branches
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    branches:
    - created_at: '2026-03-02T09:00:00Z'
      is_default: false
      name: try-invoices
      persistent: false
      project_ref: acmecrmstagbranchaab
      status: CREATING_PROJECT
    total: 1
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
