interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/analytics/endpoints/logs?sql=select+case+when+toUnixTimestamp64Milli%28timestamp%29+%3E%3D+1799062200000+then+toStartOfMinute%28timestamp%29+else+toStartOfFifteenMinutes%28timestamp%29+end+as+interval_start%2C+toInt32OrZero%28log_attributes[%27response.status_code%27]%29+as+status%2C+count%28%29+as+request_count%2C+min%28log_attributes[%27request.method%27]%29+as+min_method%2C+max%28log_attributes[%27request.method%27]%29+as+max_method%2C+min%28log_attributes[%27request.path%27]%29+as+min_path%2C+max%28log_attributes[%27request.path%27]%29+as+max_path+from+logs+where+%28source+%3D+%27edge_logs%27+or+source+%3D+%27function_edge_logs%27%29+group+by+interval_start%2C+status+order+by+interval_start+desc+limit+1000&iso_timestamp_start=2027-01-04T11%3A00%3A00.000Z&iso_timestamp_end=2027-01-04T12%3A01%3A00.000Z
  response:
    body:
      string: '{"result": [{"interval_start": "2027-01-04T11:56:00.000Z", "status":
        200, "request_count": 1, "min_method": "", "max_method": "", "min_path": "",
        "max_path": ""}]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_supabase_request_counts
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    by_status:
      '200': 1
    read_from: '2027-01-04T11:00:00.000Z'
    total: 1
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
