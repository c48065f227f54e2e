interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/contents
  response:
    body:
      string: '[{"type": "file", "size": 75, "sha": "0000000000000000000000000000000000000000",
        "name": "README.md", "path": "README.md", "_links": {"self": "https://api.github.com/repos/acme/crm/contents/README.md",
        "git": "https://api.github.com/repos/acme/crm/contents/README.md", "html":
        "https://api.github.com/repos/acme/crm/contents/README.md"}, "download_url":
        "https://api.github.com/repos/acme/crm/contents/README.md?signature=short-lived",
        "url": "https://api.github.com/repos/acme/crm/contents/README.md", "git_url":
        "https://api.github.com/repos/acme/crm/contents/README.md", "html_url": "https://api.github.com/repos/acme/crm/contents/README.md"},
        {"type": "file", "size": 56, "sha": "0000000000000000000000000000000000000000",
        "name": "package.json", "path": "package.json", "_links": {"self": "https://api.github.com/repos/acme/crm/contents/package.json",
        "git": "https://api.github.com/repos/acme/crm/contents/package.json", "html":
        "https://api.github.com/repos/acme/crm/contents/package.json"}, "download_url":
        "https://api.github.com/repos/acme/crm/contents/package.json?signature=short-lived",
        "url": "https://api.github.com/repos/acme/crm/contents/package.json", "git_url":
        "https://api.github.com/repos/acme/crm/contents/package.json", "html_url":
        "https://api.github.com/repos/acme/crm/contents/package.json"}, {"type": "dir",
        "size": 0, "sha": "0000000000000000000000000000000000000000", "name": "src",
        "path": "src", "_links": {"self": "https://api.github.com/repos/acme/crm/contents/src",
        "git": "https://api.github.com/repos/acme/crm/contents/src", "html": "https://api.github.com/repos/acme/crm/contents/src"},
        "download_url": null, "url": "https://api.github.com/repos/acme/crm/contents/src",
        "git_url": "https://api.github.com/repos/acme/crm/contents/src", "html_url":
        "https://api.github.com/repos/acme/crm/contents/src"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_github_repo_files
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    files:
    - path: README.md
      size: 75
      type: file
    - path: package.json
      size: 56
      type: file
    - path: src
      type: dir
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
