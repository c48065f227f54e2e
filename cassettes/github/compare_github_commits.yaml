interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/compare/4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012...9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749?page=1&per_page=20
  response:
    body:
      string: '{"total_count": 1, "id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/compare",
        "html_url": "https://github.com/acme/crm/compare", "permalink_url": "https://api.github.com/repos/acme/crm/compare/permalink",
        "diff_url": "https://api.github.com/repos/acme/crm/compare/diff", "patch_url":
        "https://api.github.com/repos/acme/crm/compare/patch", "ahead_by": 1, "behind_by":
        0, "status": "ahead", "total_commits": 1, "files": [{"id": 1, "node_id": "N1",
        "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "blob_url": "https://api.github.com/repos/acme/crm/blob", "raw_url": "https://api.github.com/repos/acme/crm/raw",
        "contents_url": "https://api.github.com/repos/acme/crm/contents", "sha": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749",
        "filename": "src/db.ts", "status": "modified", "additions": 1, "deletions":
        0, "changes": 1, "patch": "@@ -2,0 +3 @@\n+export const sql = postgres(process.env.DATABASE_URL);"}],
        "base_commit": {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/commit/4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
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
        "type": "User", "site_admin": false, "gravatar_id": null}}, "merge_base_commit":
        {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/commit/4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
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
        "type": "User", "site_admin": false, "gravatar_id": null}}, "commits": [{"id":
        1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/commit/9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749",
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
        "type": "User", "site_admin": false, "gravatar_id": null}}]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: compare_github_commits
  arguments:
    base: 4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012
    environment: staging
    head: 9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749
  clock: '2027-01-04T12:00:00.000Z'
  data:
    ahead_by: 1
    behind_by: 0
    commits:
    - author: acme-developer
      date: '2026-01-12T09:30:00Z'
      message: Store invoices in the database
      sha: 9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749
    files:
    - additions: 1
      deletions: 0
      path: src/db.ts
      status: modified
    status: ahead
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
