interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/functions
  response:
    body:
      string: '[{"id": "6f1d7c52-0000-4000-8000-000000000001", "slug": "send-welcome",
        "name": "send-welcome", "status": "ACTIVE", "version": 3, "created_at": 1772442000000,
        "updated_at": 1773651600000, "verify_jwt": true, "entrypoint_path": "supabase/functions/send-welcome/index.ts"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: "--ffce78f109f00abab2f80093fd268f60\r\nContent-Disposition: form-data; name=\"metadata\"\r\nContent-Type:
      application/json\r\n\r\n{\"entrypoint_path\": \"supabase/functions/ping/index.ts\",
      \"name\": \"ping\", \"verify_jwt\": true}\r\n--ffce78f109f00abab2f80093fd268f60\r\nContent-Disposition:
      form-data; name=\"file\"; filename=\"supabase/functions/ping/index.ts\"\r\nContent-Type:
      application/octet-stream\r\n\r\nDeno.serve(() => new Response(\"pong\"));\r\n--ffce78f109f00abab2f80093fd268f60--\r\n"
    headers:
      content-type:
      - multipart/form-data; boundary=ffce78f109f00abab2f80093fd268f60
    method: POST
    uri: https://api.supabase.com/v1/projects/acmecrmstagingdbabcd/functions/deploy?slug=ping
  response:
    body:
      string: '{"id": "bcb333f3-ae18-5d73-bc9e-7b0ea5a5f693", "version": 1, "created_at":
        1799064000000, "slug": "ping", "name": "ping", "status": "ACTIVE", "updated_at":
        1799064000000, "verify_jwt": true, "entrypoint_path": "supabase/functions/ping/index.ts",
        "source_sha256": "b83734794cf31fd516fd6bfa7141ffc43313f2ffbc4d62f7efa0ebc73fa597b3"}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: deploy_supabase_function
  arguments:
    environment: staging
    slug: ping
    source: Deno.serve(() => new Response("pong"));
  clock: '2027-01-04T12:00:00.000Z'
  data:
    files:
    - supabase/functions/ping/index.ts
    name: ping
    slug: ping
    status: ACTIVE
    updated_at: '2027-01-04T12:00:00.000Z'
    url: https://acmecrmstagingdbabcd.supabase.co/functions/v1/ping
    verify_jwt: true
    version: 1
  mappings:
    production:
      projectRef: acmecrmproductiondba
    staging:
      projectRef: acmecrmstagingdbabcd
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
