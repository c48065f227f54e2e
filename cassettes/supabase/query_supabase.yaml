interactions:
- request:
    body: '{"query": "SELECT (SELECT count(*) FROM (SELECT 1 FROM customers WHERE
      id = 2) AS counted) AS count_0", "read_only": true, "disable_statement_timeout":
      false}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/database/query
  response:
    body:
      string: '[{"count_0": 1}]'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
- request:
    body: '{"query": "WITH offlocal_result AS (UPDATE customers SET plan = ''pro''
      WHERE id = 2 RETURNING id)\nSELECT set_config(''offlocal.row_counts'', coalesce(current_setting(''offlocal.row_counts'',
      true), '''') || '' '' || (CASE WHEN (SELECT count(*) FROM offlocal_result) >
      1 THEN CAST(''offlocal_row_limit_exceeded '' || (SELECT count(*) FROM offlocal_result)
      || '' > 1'' AS bigint) ELSE (SELECT count(*) FROM offlocal_result) END), true),
      set_config(''offlocal.rows'', coalesce(''0 '' || (SELECT json_agg(offlocal_result.*)
      FROM offlocal_result)::text, current_setting(''offlocal.rows'', true), ''''),
      true) IS NULL;\nSELECT current_setting(''offlocal.row_counts'', true) AS offlocal_row_counts,
      current_setting(''offlocal.rows'', true) AS offlocal_rows"}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/database/query
  response:
    body:
      string: '[{"offlocal_row_counts": " 1", "offlocal_rows": "0 [{\"id\": 2}]"}]'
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
    sql: UPDATE customers SET plan = 'pro' WHERE id = 2 RETURNING id
  clock: '2027-01-04T12:00:00.000Z'
  data:
    row_count: 1
    rows:
    - id: 2
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
