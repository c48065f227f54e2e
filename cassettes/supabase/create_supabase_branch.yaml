interactions:
- request:
    body: '{"branch_name": "try-invoices", "with_data": false}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/branches
  response:
    body:
      string: '{"id": "00000000-0000-4000-8000-000000000001", "name": "try-invoices",
        "project_ref": "acmecrmstagbranchaab", "parent_project_ref": "acmecrmstagingdbabcd",
        "region": "eu-west-1", "status": "CREATING_PROJECT", "is_default": false,
        "persistent": false, "with_data": false, "created_at": "2026-03-02T09:00:00Z",
        "updated_at": "2026-03-02T09:00:00Z"}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: create_supabase_branch
  arguments:
    environment: staging
    name: try-invoices
  clock: '2027-01-04T12:00:00.000Z'
  data:
    created_at: '2026-03-02T09:00:00Z'
    is_default: false
    name: try-invoices
    next_step: To use it, map its project_ref to an environment.
    persistent: false
    project_ref: acmecrmstagbranchaab
    status: CREATING_PROJECT
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
