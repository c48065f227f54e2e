interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/analytics/endpoints/logs?sql=select+timestamp%2C+source%2C+event_message%2C+severity_text%2C+log_attributes[%27response.status_code%27]+as+response_status%2C+log_attributes[%27status%27]+as+auth_status%2C+log_attributes[%27res.statusCode%27]+as+storage_status%2C+log_attributes[%27parsed.error_severity%27]+as+postgres_severity%2C+log_attributes[%27level%27]+as+console_severity+from+logs+where+%28source+%3D+%27postgres_logs%27+or+source+%3D+%27edge_logs%27+or+source+%3D+%27function_edge_logs%27+or+source+%3D+%27function_logs%27+or+source+%3D+%27auth_logs%27+or+source+%3D+%27storage_logs%27+or+source+%3D+%27realtime_logs%27+or+source+%3D+%27postgrest_logs%27+or+source+%3D+%27pgbouncer_logs%27+or+source+%3D+%27supavisor_logs%27+or+source+%3D+%27auth_audit_logs%27+or+source+%3D+%27pg_upgrade_logs%27+or+source+%3D+%27workflow_run_logs%27%29+order+by+timestamp+desc+limit+100&iso_timestamp_start=2027-01-03T12%3A01%3A00.000Z&iso_timestamp_end=2027-01-04T12%3A01%3A00.000Z
  response:
    body:
      string: '{"result": [{"timestamp": "2027-01-04T11:56:00.000Z", "source": "edge_logs",
        "event_message": "GET | 200 | /rest/v1/customers", "severity_text": "INFO",
        "response_status": "200", "auth_status": "", "storage_status": "", "postgres_severity":
        "", "console_severity": ""}, {"timestamp": "2027-01-04T11:51:00.000Z", "source":
        "postgres_logs", "event_message": "checkpoint complete", "severity_text":
        "INFO", "response_status": "", "auth_status": "", "storage_status": "", "postgres_severity":
        "LOG", "console_severity": ""}]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_supabase_logs
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    audit_written: true
    logs:
    - level: info
      message: '[postgres] checkpoint complete'
      timestamp: '2027-01-04T11:51:00.000Z'
    - level: info
      message: '[api] GET | 200 | /rest/v1/customers'
      timestamp: '2027-01-04T11:56:00.000Z'
    resource:
      project_ref: acmecrmstagingdbabcd
      read_from: '2027-01-03T12:01:00.000Z'
    time_range:
      since: null
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
