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
    uri: https://api.supabase.com/v1/projects/acmecrmstagbranchaab/database/migrations
  response:
    body:
      string: '[{"version": "20260302090000", "name": "create_customers"}, {"version":
        "20260309090000", "name": "create_deals"}, {"version": "20260316090000", "name":
        "add_deal_stage"}, {"version": "20260316090001", "name": "add_phone"}]'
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
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/database/migrations
  response:
    body:
      string: '[{"version": "20260302090000", "name": "create_customers"}, {"version":
        "20260309090000", "name": "create_deals"}, {"version": "20260316090000", "name":
        "add_deal_stage"}, {"version": "20260316090001", "name": "add_phone"}]'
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
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagbranchaab/database/migrations
  response:
    body:
      string: '[{"version": "20260302090000", "name": "create_customers"}, {"version":
        "20260309090000", "name": "create_deals"}, {"version": "20260316090000", "name":
        "add_deal_stage"}, {"version": "20260316090001", "name": "add_phone"}]'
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
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/database/migrations
  response:
    body:
      string: '[{"version": "20260302090000", "name": "create_customers"}, {"version":
        "20260309090000", "name": "create_deals"}, {"version": "20260316090000", "name":
        "add_deal_stage"}, {"version": "20260316090001", "name": "add_phone"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"migration_version": "20260316090001"}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.supabase.com/v1/branches/acmecrmstagbranchaab/merge
  response:
    body:
      string: '{"workflow_run_id": "run-acmecrmstagbranchaab", "message": "ok"}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: merge_supabase_branch
  arguments:
    environment: staging
    name: acmecrmstagbranchaab
  clock: '2027-01-04T12:00:00.000Z'
  data:
    next_step: It runs in the background. Check list_supabase_migrations and the branching
      logs.
    status: requested
    workflow_run_id: run-acmecrmstagbranchaab
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
