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
- request:
    body: ''
    headers: {}
    method: DELETE
    uri: https://api.supabase.com/v1/branches/acmecrmstagbranchaab
  response:
    body:
      string: '{"message": "ok"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: delete_supabase_branch
  arguments:
    environment: staging
    name: acmecrmstagbranchaab
  clock: '2027-01-04T12:00:00.000Z'
  data:
    deleted: true
    name: try-invoices
    project_ref: acmecrmstagbranchaab
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
