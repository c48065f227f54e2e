interactions:
- request:
    body: '{"query": "select c.relname as name,\n  (select json_agg(json_build_object(\n      ''name'',
      a.attname,\n      ''type'', pg_catalog.format_type(a.atttypid, a.atttypmod),\n      ''nullable'',
      not a.attnotnull,\n      ''default'', case when a.attgenerated = '''' then pg_catalog.pg_get_expr(d.adbin,
      d.adrelid) end,\n      ''generated'', case when a.attgenerated <> '''' then
      pg_catalog.pg_get_expr(d.adbin, d.adrelid) end,\n      ''identity'', case a.attidentity
      when ''a'' then ''always'' when ''d'' then ''by default'' end,\n      ''choices'',
      (select json_agg(e.enumlabel order by e.enumsortorder)\n        from pg_catalog.pg_enum
      e where e.enumtypid = a.atttypid),\n      ''comment'', pg_catalog.col_description(c.oid,
      a.attnum)) order by a.attnum)\n    from pg_catalog.pg_attribute a\n    left
      join pg_catalog.pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum\n    where
      a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped) as columns,\n  (select
      json_agg(json_build_object(\n      ''name'', k.conname, ''definition'', pg_catalog.pg_get_constraintdef(k.oid))
      order by k.conname)\n    from pg_catalog.pg_constraint k where k.conrelid =
      c.oid and k.contype <> ''n'') as constraints,\n  (select json_agg(i.indexdef
      order by i.indexname)\n    from pg_catalog.pg_indexes i where i.schemaname =
      n.nspname and i.tablename = c.relname) as indexes,\n  (select json_agg(json_build_object(\n      ''name'',
      p.policyname, ''command'', p.cmd, ''roles'', p.roles, ''mode'', lower(p.permissive),\n      ''using'',
      p.qual, ''with_check'', p.with_check) order by p.policyname)\n    from pg_catalog.pg_policies
      p where p.schemaname = n.nspname and p.tablename = c.relname) as policies,\n  \n  case
      c.relkind when ''v'' then ''view'' when ''m'' then ''materialized view'' when
      ''f'' then ''foreign table''\n    else ''table'' end as kind,\n  case when c.relkind
      in (''r'', ''p'') then c.relrowsecurity end as row_security,\n  case when c.reltuples
      >= 0 and c.relkind <> ''v'' then c.reltuples::bigint end as estimated_rows,\n  pg_catalog.obj_description(c.oid,
      ''pg_class'') as comment\nfrom pg_catalog.pg_class c join pg_catalog.pg_namespace
      n on n.oid = c.relnamespace\nwhere c.relkind in (''r'', ''p'', ''v'', ''m'',
      ''f'') and n.nspname = $1 and c.relname = $2", "read_only": true, "disable_statement_timeout":
      false, "parameters": ["public", "customers"]}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/database/query
  response:
    body:
      string: '[{"name": "customers", "kind": "table", "columns": [{"name": "id",
        "type": "integer", "nullable": false}, {"name": "name", "type": "text", "nullable":
        false}, {"name": "email", "type": "text", "nullable": false}, {"name": "plan",
        "type": "text", "nullable": false}, {"name": "phone", "type": "text", "nullable":
        true}]}]'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: get_supabase_table
  arguments:
    environment: staging
    table: customers
  clock: '2027-01-04T12:00:00.000Z'
  data:
    columns:
    - name: id
      nullable: false
      type: integer
    - name: name
      nullable: false
      type: text
    - name: email
      nullable: false
      type: text
    - name: plan
      nullable: false
      type: text
    - name: phone
      nullable: true
      type: text
    kind: table
    name: customers
    schema: public
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
