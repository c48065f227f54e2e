interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github.object+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/contents/src/db.ts
  response:
    body:
      string: '{"type": "file", "size": 89, "sha": "0000000000000000000000000000000000000000",
        "name": "db.ts", "path": "src/db.ts", "_links": {"self": "https://api.github.com/repos/acme/crm/contents/src/db.ts",
        "git": "https://api.github.com/repos/acme/crm/contents/src/db.ts", "html":
        "https://api.github.com/repos/acme/crm/contents/src/db.ts"}, "download_url":
        "https://api.github.com/repos/acme/crm/contents/src/db.ts?signature=short-lived",
        "url": "https://api.github.com/repos/acme/crm/contents/src/db.ts", "git_url":
        "https://api.github.com/repos/acme/crm/contents/src/db.ts", "html_url": "https://api.github.com/repos/acme/crm/contents/src/db.ts",
        "encoding": "base64", "content": "aW1wb3J0IHBvc3RncmVzIGZyb20gInBvc3RncmVzIjsKCmV4cG9ydCBjb25zdCBzcWwgPSBwb3N0Z3Jlcyhwcm9jZXNzLmVudi5EQVRBQkFTRV9VUkwpOwo="}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_github_file
  arguments:
    environment: staging
    path: src/db.ts
  clock: '2027-01-04T12:00:00.000Z'
  data:
    content: 'import postgres from "postgres";


      export const sql = postgres(process.env.DATABASE_URL);

      '
    path: src/db.ts
    size: 89
    start_line: 1
    total_lines: 3
  mappings:
    production:
      owner: acme
      repo: crm
    staging:
      owner: acme
      repo: crm
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
