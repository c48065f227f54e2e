interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/pulls/2/comments?page=1&per_page=20
  response:
    body:
      string: '[{"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/pull/2",
        "html_url": "https://github.com/acme/crm/pull/2", "pull_request_url": "https://api.github.com/repos/acme/crm/pull/2/pull_request",
        "user": {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
        "html_url": "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}, "commit_id": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35",
        "path": "src/db.ts", "line": 3, "side": "RIGHT", "body": "Is it pooled?",
        "original_commit_id": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "pull_request_review_id":
        1, "diff_hunk": "@@ -2,0 +3 @@", "author_association": "MEMBER", "_links":
        {"self": {"href": "https://api.github.com/repos/acme/crm"}, "html": {"href":
        "https://api.github.com/repos/acme/crm"}, "pull_request": {"href": "https://api.github.com/repos/acme/crm"}},
        "created_at": "2026-01-12T09:30:00Z", "updated_at": "2026-01-12T09:30:00Z"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/pulls/2/reviews?page=1&per_page=100
  response:
    body:
      string: '[{"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/pull/2",
        "html_url": "https://github.com/acme/crm/pull/2", "pull_request_url": "https://api.github.com/repos/acme/crm/pull/2/pull_request",
        "user": {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
        "html_url": "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}, "commit_id": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35",
        "path": "src/db.ts", "line": 3, "side": "RIGHT", "body": "", "original_commit_id":
        "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "pull_request_review_id": 1, "diff_hunk":
        "@@ -2,0 +3 @@", "author_association": "MEMBER", "_links": {"self": {"href":
        "https://api.github.com/repos/acme/crm"}, "html": {"href": "https://api.github.com/repos/acme/crm"},
        "pull_request": {"href": "https://api.github.com/repos/acme/crm"}}, "created_at":
        "2026-01-12T09:30:00Z", "updated_at": "2026-01-12T09:30:00Z", "state": "COMMENTED"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_github_review_comments
  arguments:
    environment: staging
    number: 2
  clock: '2027-01-04T12:00:00.000Z'
  data:
    comments:
    - author: acme-developer
      body: Is it pooled?
      created_at: '2026-01-12T09:30:00Z'
      id: 1
      line: 3
      path: src/db.ts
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
