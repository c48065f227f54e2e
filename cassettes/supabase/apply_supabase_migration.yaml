interactions:
- request:
    body: '{"query": "ALTER TABLE customers ADD COLUMN phone text", "name": "add_phone"}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/database/migrations
  response:
    body:
      string: ''
    headers: {}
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
metadata:
  action: apply_supabase_migration
  arguments:
    environment: staging
    name: add_phone
    sql: ALTER TABLE customers ADD COLUMN phone text
  clock: '2027-01-04T12:00:00.000Z'
  data:
    file: supabase/migrations/20260316090001_add_phone.sql
    name: add_phone
    next_step: Save the SQL under that file name, so that the Supabase CLI treats
      it as applied.
    version: '20260316090001'
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
