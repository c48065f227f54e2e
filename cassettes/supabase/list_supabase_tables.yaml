interactions:
- request:
    body: '{"query": "select c.relname as name, \n  case c.relkind when ''v'' then
      ''view'' when ''m'' then ''materialized view'' when ''f'' then ''foreign table''\n    else
      ''table'' end as kind,\n  case when c.relkind in (''r'', ''p'') then c.relrowsecurity
      end as row_security,\n  case when c.reltuples >= 0 and c.relkind <> ''v'' then
      c.reltuples::bigint end as estimated_rows,\n  pg_catalog.obj_description(c.oid,
      ''pg_class'') as comment\nfrom pg_catalog.pg_class c join pg_catalog.pg_namespace
      n on n.oid = c.relnamespace\nwhere c.relkind in (''r'', ''p'', ''v'', ''m'',
      ''f'') and n.nspname = $1 order by c.relname limit $2 offset $3", "read_only":
      true, "disable_statement_timeout": false, "parameters": ["public", 51, 0]}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/database/query
  response:
    body:
      string: '[{"name": "customers", "kind": "table"}, {"name": "deals", "kind":
        "table"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: list_supabase_tables
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    schema: public
    tables:
    - kind: table
      name: customers
    - kind: table
      name: deals
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
