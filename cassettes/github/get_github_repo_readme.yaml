interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/readme
  response:
    body:
      string: '{"type": "file", "size": 75, "sha": "0000000000000000000000000000000000000000",
        "name": "README.md", "path": "README.md", "_links": {"self": "https://api.github.com/repos/acme/crm/contents/README.md",
        "git": "https://api.github.com/repos/acme/crm/contents/README.md", "html":
        "https://api.github.com/repos/acme/crm/contents/README.md"}, "download_url":
        "https://api.github.com/repos/acme/crm/contents/README.md?signature=short-lived",
        "url": "https://api.github.com/repos/acme/crm/contents/README.md", "git_url":
        "https://api.github.com/repos/acme/crm/contents/README.md", "html_url": "https://api.github.com/repos/acme/crm/contents/README.md",
        "encoding": "base64", "content": "IyBBY21lIENSTQoKQ29udGFjdHMgYW5kIGludm9pY2VzLiBTZXQgREFUQUJBU0VfVVJMLCB0aGVuIHJ1biBgbnBtIHN0YXJ0YC4K"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_github_repo_readme
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    content: '# Acme CRM


      Contacts and invoices. Set DATABASE_URL, then run `npm start`.

      '
    path: README.md
    size: 75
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
