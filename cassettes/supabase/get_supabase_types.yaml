interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/types/typescript?included_schemas=public
  response:
    body:
      string: '{"types": "export type Database = {\n  public: {\n    Tables: {\n      customers:
        { Row: { id: number; name: string; email: string; plan: string; phone: string
        } }\n      deals: { Row: { id: number; customer_id: number; amount: number;
        stage: string } }\n    }\n  }\n}\n"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_supabase_types
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    types: "export type Database = {\n  public: {\n    Tables: {\n      customers:
      { Row: { id: number; name: string; email: string; plan: string; phone: string
      } }\n      deals: { Row: { id: number; customer_id: number; amount: number;
      stage: string } }\n    }\n  }\n}\n"
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
