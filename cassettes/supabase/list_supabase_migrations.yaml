interactions:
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
  action: list_supabase_migrations
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    migrations:
    - name: add_phone
      version: '20260316090001'
    - name: add_deal_stage
      version: '20260316090000'
    - name: create_deals
      version: '20260309090000'
    - name: create_customers
      version: '20260302090000'
    total: 4
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
