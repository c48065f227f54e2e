interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm
  response:
    body:
      string: '{"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
        "html_url": "https://github.com/acme/crm", "archive_url": "https://api.github.com/repos/acme/crm/archive",
        "assignees_url": "https://api.github.com/repos/acme/crm/assignees", "blobs_url":
        "https://api.github.com/repos/acme/crm/blobs", "branches_url": "https://api.github.com/repos/acme/crm/branches",
        "clone_url": "https://api.github.com/repos/acme/crm/clone", "collaborators_url":
        "https://api.github.com/repos/acme/crm/collaborators", "comments_url": "https://api.github.com/repos/acme/crm/comments",
        "commits_url": "https://api.github.com/repos/acme/crm/commits", "compare_url":
        "https://api.github.com/repos/acme/crm/compare", "contents_url": "https://api.github.com/repos/acme/crm/contents",
        "contributors_url": "https://api.github.com/repos/acme/crm/contributors",
        "deployments_url": "https://api.github.com/repos/acme/crm/deployments", "downloads_url":
        "https://api.github.com/repos/acme/crm/downloads", "events_url": "https://api.github.com/repos/acme/crm/events",
        "forks_url": "https://api.github.com/repos/acme/crm/forks", "git_url": "https://api.github.com/repos/acme/crm/git",
        "git_commits_url": "https://api.github.com/repos/acme/crm/git_commits", "git_refs_url":
        "https://api.github.com/repos/acme/crm/git_refs", "git_tags_url": "https://api.github.com/repos/acme/crm/git_tags",
        "hooks_url": "https://api.github.com/repos/acme/crm/hooks", "issue_comment_url":
        "https://api.github.com/repos/acme/crm/issue_comment", "issue_events_url":
        "https://api.github.com/repos/acme/crm/issue_events", "issues_url": "https://api.github.com/repos/acme/crm/issues",
        "keys_url": "https://api.github.com/repos/acme/crm/keys", "labels_url": "https://api.github.com/repos/acme/crm/labels",
        "languages_url": "https://api.github.com/repos/acme/crm/languages", "merges_url":
        "https://api.github.com/repos/acme/crm/merges", "milestones_url": "https://api.github.com/repos/acme/crm/milestones",
        "notifications_url": "https://api.github.com/repos/acme/crm/notifications",
        "pulls_url": "https://api.github.com/repos/acme/crm/pulls", "releases_url":
        "https://api.github.com/repos/acme/crm/releases", "ssh_url": "https://api.github.com/repos/acme/crm/ssh",
        "stargazers_url": "https://api.github.com/repos/acme/crm/stargazers", "statuses_url":
        "https://api.github.com/repos/acme/crm/statuses", "subscribers_url": "https://api.github.com/repos/acme/crm/subscribers",
        "subscription_url": "https://api.github.com/repos/acme/crm/subscription",
        "svn_url": "https://api.github.com/repos/acme/crm/svn", "tags_url": "https://api.github.com/repos/acme/crm/tags",
        "teams_url": "https://api.github.com/repos/acme/crm/teams", "trees_url": "https://api.github.com/repos/acme/crm/trees",
        "name": "crm", "full_name": "acme/crm", "owner": {"id": 1, "node_id": "N1",
        "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "avatar_url": "https://api.github.com/repos/acme/crm/avatar", "events_url":
        "https://api.github.com/repos/acme/crm/events", "followers_url": "https://api.github.com/repos/acme/crm/followers",
        "following_url": "https://api.github.com/repos/acme/crm/following", "gists_url":
        "https://api.github.com/repos/acme/crm/gists", "organizations_url": "https://api.github.com/repos/acme/crm/organizations",
        "received_events_url": "https://api.github.com/repos/acme/crm/received_events",
        "repos_url": "https://api.github.com/repos/acme/crm/repos", "starred_url":
        "https://api.github.com/repos/acme/crm/starred", "subscriptions_url": "https://api.github.com/repos/acme/crm/subscriptions",
        "login": "acme", "type": "User", "site_admin": false, "gravatar_id": null},
        "private": true, "default_branch": "main", "language": "TypeScript", "has_issues":
        true, "description": "Contacts and invoices", "fork": false, "archived": false,
        "disabled": false, "has_discussions": false, "has_downloads": false, "has_pages":
        false, "has_projects": false, "has_wiki": false, "homepage": null, "license":
        null, "mirror_url": null, "created_at": "2026-01-12T09:30:00Z", "updated_at":
        "2026-01-12T09:30:00Z", "pushed_at": "2026-01-12T09:30:00Z", "open_issues":
        3, "open_issues_count": 3, "forks": 0, "forks_count": 0, "network_count":
        0, "size": 0, "stargazers_count": 0, "subscribers_count": 0, "watchers": 0,
        "watchers_count": 0}'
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
    uri: https://api.github.com/repos/acme/crm/commits?sha=refs%2Ftags%2Fv1.1.0&per_page=1
  response:
    body:
      string: '{"message": "Not Found", "documentation_url": "https://docs.github.com/rest"}'
    headers:
      content-type:
      - application/json
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/commits?sha=main&per_page=1
  response:
    body:
      string: '[{"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/commit/df77fd34f14ce146aca8060d2fa7bdc9b6834ccc",
        "html_url": "https://github.com/acme/crm/commit/df77fd34f14ce146aca8060d2fa7bdc9b6834ccc",
        "comments_url": "https://api.github.com/repos/acme/crm/commit/df77fd34f14ce146aca8060d2fa7bdc9b6834ccc/comments",
        "sha": "df77fd34f14ce146aca8060d2fa7bdc9b6834ccc", "parents": [], "commit":
        {"message": "Merge pull request #2", "comment_count": 0, "url": "https://api.github.com/repos/acme/crm",
        "tree": {"sha": "df77fd34f14ce146aca8060d2fa7bdc9b6834ccc", "url": "https://api.github.com/repos/acme/crm"},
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
      link:
      - <https://api.github.com/repos/acme/crm?page=2>; rel="next"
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
    uri: https://api.github.com/repos/acme/crm
  response:
    body:
      string: '{"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
        "html_url": "https://github.com/acme/crm", "archive_url": "https://api.github.com/repos/acme/crm/archive",
        "assignees_url": "https://api.github.com/repos/acme/crm/assignees", "blobs_url":
        "https://api.github.com/repos/acme/crm/blobs", "branches_url": "https://api.github.com/repos/acme/crm/branches",
        "clone_url": "https://api.github.com/repos/acme/crm/clone", "collaborators_url":
        "https://api.github.com/repos/acme/crm/collaborators", "comments_url": "https://api.github.com/repos/acme/crm/comments",
        "commits_url": "https://api.github.com/repos/acme/crm/commits", "compare_url":
        "https://api.github.com/repos/acme/crm/compare", "contents_url": "https://api.github.com/repos/acme/crm/contents",
        "contributors_url": "https://api.github.com/repos/acme/crm/contributors",
        "deployments_url": "https://api.github.com/repos/acme/crm/deployments", "downloads_url":
        "https://api.github.com/repos/acme/crm/downloads", "events_url": "https://api.github.com/repos/acme/crm/events",
        "forks_url": "https://api.github.com/repos/acme/crm/forks", "git_url": "https://api.github.com/repos/acme/crm/git",
        "git_commits_url": "https://api.github.com/repos/acme/crm/git_commits", "git_refs_url":
        "https://api.github.com/repos/acme/crm/git_refs", "git_tags_url": "https://api.github.com/repos/acme/crm/git_tags",
        "hooks_url": "https://api.github.com/repos/acme/crm/hooks", "issue_comment_url":
        "https://api.github.com/repos/acme/crm/issue_comment", "issue_events_url":
        "https://api.github.com/repos/acme/crm/issue_events", "issues_url": "https://api.github.com/repos/acme/crm/issues",
        "keys_url": "https://api.github.com/repos/acme/crm/keys", "labels_url": "https://api.github.com/repos/acme/crm/labels",
        "languages_url": "https://api.github.com/repos/acme/crm/languages", "merges_url":
        "https://api.github.com/repos/acme/crm/merges", "milestones_url": "https://api.github.com/repos/acme/crm/milestones",
        "notifications_url": "https://api.github.com/repos/acme/crm/notifications",
        "pulls_url": "https://api.github.com/repos/acme/crm/pulls", "releases_url":
        "https://api.github.com/repos/acme/crm/releases", "ssh_url": "https://api.github.com/repos/acme/crm/ssh",
        "stargazers_url": "https://api.github.com/repos/acme/crm/stargazers", "statuses_url":
        "https://api.github.com/repos/acme/crm/statuses", "subscribers_url": "https://api.github.com/repos/acme/crm/subscribers",
        "subscription_url": "https://api.github.com/repos/acme/crm/subscription",
        "svn_url": "https://api.github.com/repos/acme/crm/svn", "tags_url": "https://api.github.com/repos/acme/crm/tags",
        "teams_url": "https://api.github.com/repos/acme/crm/teams", "trees_url": "https://api.github.com/repos/acme/crm/trees",
        "name": "crm", "full_name": "acme/crm", "owner": {"id": 1, "node_id": "N1",
        "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "avatar_url": "https://api.github.com/repos/acme/crm/avatar", "events_url":
        "https://api.github.com/repos/acme/crm/events", "followers_url": "https://api.github.com/repos/acme/crm/followers",
        "following_url": "https://api.github.com/repos/acme/crm/following", "gists_url":
        "https://api.github.com/repos/acme/crm/gists", "organizations_url": "https://api.github.com/repos/acme/crm/organizations",
        "received_events_url": "https://api.github.com/repos/acme/crm/received_events",
        "repos_url": "https://api.github.com/repos/acme/crm/repos", "starred_url":
        "https://api.github.com/repos/acme/crm/starred", "subscriptions_url": "https://api.github.com/repos/acme/crm/subscriptions",
        "login": "acme", "type": "User", "site_admin": false, "gravatar_id": null},
        "private": true, "default_branch": "main", "language": "TypeScript", "has_issues":
        true, "description": "Contacts and invoices", "fork": false, "archived": false,
        "disabled": false, "has_discussions": false, "has_downloads": false, "has_pages":
        false, "has_projects": false, "has_wiki": false, "homepage": null, "license":
        null, "mirror_url": null, "created_at": "2026-01-12T09:30:00Z", "updated_at":
        "2026-01-12T09:30:00Z", "pushed_at": "2026-01-12T09:30:00Z", "open_issues":
        3, "open_issues_count": 3, "forks": 0, "forks_count": 0, "network_count":
        0, "size": 0, "stargazers_count": 0, "subscribers_count": 0, "watchers": 0,
        "watchers_count": 0}'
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
    uri: https://api.github.com/repos/acme/crm/commits?sha=refs%2Ftags%2Fv1.1.0&per_page=1
  response:
    body:
      string: '{"message": "Not Found", "documentation_url": "https://docs.github.com/rest"}'
    headers:
      content-type:
      - application/json
    status:
      code: 404
      message: Not Found
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/commits?sha=main&per_page=1
  response:
    body:
      string: '[{"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/commit/df77fd34f14ce146aca8060d2fa7bdc9b6834ccc",
        "html_url": "https://github.com/acme/crm/commit/df77fd34f14ce146aca8060d2fa7bdc9b6834ccc",
        "comments_url": "https://api.github.com/repos/acme/crm/commit/df77fd34f14ce146aca8060d2fa7bdc9b6834ccc/comments",
        "sha": "df77fd34f14ce146aca8060d2fa7bdc9b6834ccc", "parents": [], "commit":
        {"message": "Merge pull request #2", "comment_count": 0, "url": "https://api.github.com/repos/acme/crm",
        "tree": {"sha": "df77fd34f14ce146aca8060d2fa7bdc9b6834ccc", "url": "https://api.github.com/repos/acme/crm"},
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
      link:
      - <https://api.github.com/repos/acme/crm?page=2>; rel="next"
    status:
      code: 200
      message: OK
- request:
    body: '{"tag_name": "v1.1.0", "target_commitish": "df77fd34f14ce146aca8060d2fa7bdc9b6834ccc",
      "draft": false, "prerelease": false, "name": "CSV export"}'
    headers:
      accept:
      - application/vnd.github+json
      content-type:
      - application/json
      x-github-api-version:
      - '2022-11-28'
    method: POST
    uri: https://api.github.com/repos/acme/crm/releases
  response:
    body:
      string: '{"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/releases/1",
        "html_url": "https://github.com/acme/crm/releases/1", "assets_url": "https://api.github.com/repos/acme/crm/releases/1/assets",
        "upload_url": "https://api.github.com/repos/acme/crm/releases/1/upload", "tarball_url":
        "https://api.github.com/repos/acme/crm/releases/1/tarball", "zipball_url":
        "https://api.github.com/repos/acme/crm/releases/1/zipball", "author": {"id":
        1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm", "html_url":
        "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}, "name": "CSV export",
        "draft": false, "prerelease": false, "assets": [], "target_commitish": "df77fd34f14ce146aca8060d2fa7bdc9b6834ccc",
        "tag_name": "v1.1.0", "created_at": "2026-01-12T09:30:00Z", "published_at":
        "2026-01-12T09:30:00Z"}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: create_github_release
  arguments:
    environment: staging
    name: CSV export
    tag: v1.1.0
  clock: '2027-01-04T12:00:00.000Z'
  data:
    commit: df77fd34f14ce146aca8060d2fa7bdc9b6834ccc
    draft: false
    id: 1
    prerelease: false
    tag: v1.1.0
    url: https://github.com/acme/crm/releases/1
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
