interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/readonly
  response:
    body:
      string: '{"enabled": false, "override_enabled": false, "override_active_until":
        "2026-03-02T09:00:00Z"}'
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
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/config/disk/util
  response:
    body:
      string: '{"timestamp": "2027-01-04T12:00:00.000Z", "metrics": {"fs_size_bytes":
        8589934592, "fs_used_bytes": 2576980377, "fs_avail_bytes": 6012954215}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_supabase_disk
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    available_bytes: 6012954215
    read_only: false
    size_bytes: 8589934592
    used_percent: 30.0
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
