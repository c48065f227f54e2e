interactions:
- request:
    body: '{"data": {"type": "project_advisors", "attributes": {"lints": [{"name":
      "instance_db_down"}, {"name": "db_not_reachable"}, {"name": "db_connection_failing"},
      {"name": "db_connection_limit_reached"}, {"name": "instance_alert_firing"},
      {"name": "realtime_concurrent_users_near_limit"}, {"name": "log_data_api_error_rate_high"},
      {"name": "log_auth_error_rate_high"}, {"name": "log_storage_error_rate_high"},
      {"name": "log_edge_function_error_rate_high"}, {"name": "realtime_authorization_timeouts"}]}}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.supabase.com/v2/projects/acmecrmstagingdbabcd/advisors/run
  response:
    body:
      string: '{"data": {"type": "project_advisors", "attributes": {"lints": []}}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_supabase_health_advisors
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    advice: []
    checks:
    - instance_db_down
    - db_not_reachable
    - db_connection_failing
    - db_connection_limit_reached
    - instance_alert_firing
    - realtime_concurrent_users_near_limit
    - log_data_api_error_rate_high
    - log_auth_error_rate_high
    - log_storage_error_rate_high
    - log_edge_function_error_rate_high
    - realtime_authorization_timeouts
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
