interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/advisors/security
  response:
    body:
      string: '{"lints": [{"name": "rls_disabled_in_public", "cache_key": "rls_disabled_in_public",
        "description": "Table public.deals has no row level security.", "detail":
        "Table public.deals has no row level security.", "title": "RLS disabled in
        public", "level": "ERROR", "facing": "EXTERNAL", "categories": ["SECURITY"],
        "remediation": "https://supabase.com/docs/guides/database/database-linter"}]}'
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
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/advisors/performance
  response:
    body:
      string: '{"lints": [{"name": "unindexed_foreign_keys", "cache_key": "unindexed_foreign_keys",
        "description": "No index covers public.deals.customer_id.", "detail": "No
        index covers public.deals.customer_id.", "title": "Unindexed foreign keys",
        "level": "INFO", "facing": "EXTERNAL", "categories": ["PERFORMANCE"], "remediation":
        "https://supabase.com/docs/guides/database/database-linter"}]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_supabase_advisors
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    advice:
    - category: security
      detail: Table public.deals has no row level security.
      level: ERROR
      name: rls_disabled_in_public
      remediation: https://supabase.com/docs/guides/database/database-linter
    - category: performance
      detail: No index covers public.deals.customer_id.
      level: INFO
      name: unindexed_foreign_keys
      remediation: https://supabase.com/docs/guides/database/database-linter
    total: 2
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
