interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/commits?page=1&per_page=20
  response:
    body:
      string: '[{"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/commit/9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749",
        "html_url": "https://github.com/acme/crm/commit/9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749",
        "comments_url": "https://api.github.com/repos/acme/crm/commit/9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749/comments",
        "sha": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749", "parents": [], "commit":
        {"message": "Store invoices in the database", "comment_count": 0, "url": "https://api.github.com/repos/acme/crm",
        "tree": {"sha": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749", "url": "https://api.github.com/repos/acme/crm"},
        "author": {"name": "Acme developer", "email": "developer@example.com", "date":
        "2026-01-12T09:30:00Z"}, "committer": {"name": "Acme developer", "email":
        "developer@example.com", "date": "2026-01-12T09:30:00Z"}}, "author": {"id":
        1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm", "html_url":
        "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}, "committer": {"id":
        1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm", "html_url":
        "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}}, {"id": 1, "node_id":
        "N1", "url": "https://api.github.com/repos/acme/crm/commit/4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "html_url": "https://github.com/acme/crm/commit/4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "comments_url": "https://api.github.com/repos/acme/crm/commit/4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012/comments",
        "sha": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012", "parents": [], "commit":
        {"message": "Add the contact list", "comment_count": 0, "url": "https://api.github.com/repos/acme/crm",
        "tree": {"sha": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012", "url": "https://api.github.com/repos/acme/crm"},
        "author": {"name": "Acme developer", "email": "developer@example.com", "date":
        "2026-01-12T09:30:00Z"}, "committer": {"name": "Acme developer", "email":
        "developer@example.com", "date": "2026-01-12T09:30:00Z"}}, "author": {"id":
        1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm", "html_url":
        "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}, "committer": {"id":
        1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm", "html_url":
        "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_github_commits
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    commits:
    - author: acme-developer
      date: '2026-01-12T09:30:00Z'
      message: Store invoices in the database
      sha: 9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749
    - author: acme-developer
      date: '2026-01-12T09:30:00Z'
      message: Add the contact list
      sha: 4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012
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
