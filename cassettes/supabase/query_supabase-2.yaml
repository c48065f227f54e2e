interactions:
- request:
    body: '{"query": "SELECT id, name, plan FROM customers ORDER BY id", "read_only":
      true, "disable_statement_timeout": false}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/database/query
  response:
    body:
      string: '[{"id": 1, "name": "Example Bakery", "plan": "pro"}, {"id": 2, "name":
        "Example Garage", "plan": "pro"}, {"id": 3, "name": "Example Studio", "plan":
        "pro"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: query_supabase
  arguments:
    environment: staging
    sql: SELECT id, name, plan FROM customers ORDER BY id
  clock: '2027-01-04T12:00:00.000Z'
  data:
    row_count: 3
    rows:
    - id: 1
      name: Example Bakery
      plan: pro
    - id: 2
      name: Example Garage
      plan: pro
    - id: 3
      name: Example Studio
      plan: pro
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
