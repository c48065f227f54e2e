"""Queries on PostgreSQL's catalog. Names are passed as parameters, never as SQL text."""

_RELATION_CLAUSES = """
  case c.relkind when 'v' then 'view' when 'm' then 'materialized view' when 'f' then 'foreign table'
    else 'table' end as kind,
  case when c.relkind in ('r', 'p') then c.relrowsecurity end as row_security,
  case when c.reltuples >= 0 and c.relkind <> 'v' then c.reltuples::bigint end as estimated_rows,
  pg_catalog.obj_description(c.oid, 'pg_class') as comment
from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
where c.relkind in ('r', 'p', 'v', 'm', 'f') and n.nspname = $1"""

SCHEMAS_QUERY = """select nspname as name from pg_catalog.pg_namespace
where nspname !~ '^pg_' and nspname <> 'information_schema' order by 1"""

TABLES_QUERY = f"select c.relname as name, {_RELATION_CLAUSES} order by c.relname limit $2 offset $3"

TABLE_QUERY = f"""select c.relname as name,
  (select json_agg(json_build_object(
      'name', a.attname,
      'type', pg_catalog.format_type(a.atttypid, a.atttypmod),
      'nullable', not a.attnotnull,
      'default', case when a.attgenerated = '' then pg_catalog.pg_get_expr(d.adbin, d.adrelid) end,
      'generated', case when a.attgenerated <> '' then pg_catalog.pg_get_expr(d.adbin, d.adrelid) end,
      'identity', case a.attidentity when 'a' then 'always' when 'd' then 'by default' end,
      'choices', (select json_agg(e.enumlabel order by e.enumsortorder)
        from pg_catalog.pg_enum e where e.enumtypid = a.atttypid),
      'comment', pg_catalog.col_description(c.oid, a.attnum)) order by a.attnum)
    from pg_catalog.pg_attribute a
    left join pg_catalog.pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum
    where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped) as columns,
  (select json_agg(json_build_object(
      'name', k.conname, 'definition', pg_catalog.pg_get_constraintdef(k.oid)) order by k.conname)
    from pg_catalog.pg_constraint k where k.conrelid = c.oid and k.contype <> 'n') as constraints,
  (select json_agg(i.indexdef order by i.indexname)
    from pg_catalog.pg_indexes i where i.schemaname = n.nspname and i.tablename = c.relname) as indexes,
  (select json_agg(json_build_object(
      'name', p.policyname, 'command', p.cmd, 'roles', p.roles, 'mode', lower(p.permissive),
      'using', p.qual, 'with_check', p.with_check) order by p.policyname)
    from pg_catalog.pg_policies p where p.schemaname = n.nspname and p.tablename = c.relname) as policies,
  {_RELATION_CLAUSES} and c.relname = $2"""

# $1 is a JSON array of names. A body in standard SQL (BEGIN ATOMIC) is stored parsed, not in prosrc.
FUNCTIONS_QUERY = """select n.nspname as schema, p.proname as name, l.lanname as language,
  coalesce(pg_catalog.pg_get_function_sqlbody(p.oid), p.prosrc) as body
from pg_catalog.pg_proc p
join pg_catalog.pg_namespace n on n.oid = p.pronamespace
join pg_catalog.pg_language l on l.oid = p.prolang
where p.proname in (select pg_catalog.json_array_elements_text($1::text::json)::name)
order by 1, 2, p.oid"""

# The name of each column of the query in {}, repeats included. The join keeps that query from running.
COLUMN_NAMES_QUERY = """select pg_catalog.json_object_keys(pg_catalog.row_to_json(null_row.*)) as name
from (select query.* from (select) as one_row left join ({}) as query on false) as null_row"""


RELATIONS_BY_NAME_QUERY = (
    "select c.relname as name from pg_catalog.pg_class c where lower(c.relname) = lower($1)"
)

# $1 is a JSON array of names. A partitioned table has no storage of its own, so its partitions are added up.
TABLE_SIZES_QUERY = """select n.nspname as schema, c.relname as name,
  sum(greatest(part.reltuples::bigint, pg_catalog.pg_stat_get_live_tuples(part.oid)))::bigint as row_count,
  sum(pg_catalog.pg_total_relation_size(part.oid))::bigint as bytes
from pg_catalog.pg_class c
join pg_catalog.pg_namespace n on n.oid = c.relnamespace
left join lateral pg_catalog.pg_partition_tree(c.oid) tree on true
join pg_catalog.pg_class part on part.oid = coalesce(tree.relid::oid, c.oid) and part.relkind in ('r', 'm')
where c.relname in (select pg_catalog.json_array_elements_text($1::text::json)::name)
group by 1, 2"""

MIGRATION_SCRIPTS_QUERY = """select version, pg_catalog.to_json(statements) as statements
from supabase_migrations.schema_migrations order by version desc limit $1"""
