interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/pulls/2
  response:
    body:
      string: '{"id": 2, "node_id": "N2", "url": "https://api.github.com/repos/acme/crm/pull/2",
        "html_url": "https://github.com/acme/crm/pull/2", "comments_url": "https://api.github.com/repos/acme/crm/pull/2/comments",
        "events_url": "https://api.github.com/repos/acme/crm/pull/2/events", "labels_url":
        "https://api.github.com/repos/acme/crm/pull/2/labels", "repository_url": "https://api.github.com/repos/acme/crm/pull/2/repository",
        "number": 2, "user": {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
        "html_url": "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}, "title": "Export
        contacts as CSV", "body": null, "labels": [], "locked": false, "state": "open",
        "comments": 0, "author_association": "MEMBER", "assignee": null, "closed_at":
        null, "milestone": null, "created_at": "2026-01-12T09:30:00Z", "updated_at":
        "2026-01-12T09:30:00Z", "pull_request": {"url": "https://github.com/acme/crm/pull/2",
        "html_url": "https://github.com/acme/crm/pull/2", "diff_url": "https://github.com/acme/crm/pull/2",
        "patch_url": "https://github.com/acme/crm/pull/2"}, "commits_url": "https://api.github.com/repos/acme/crm/pull/2/commits",
        "diff_url": "https://api.github.com/repos/acme/crm/pull/2/diff", "issue_url":
        "https://api.github.com/repos/acme/crm/pull/2/issue", "patch_url": "https://api.github.com/repos/acme/crm/pull/2/patch",
        "review_comment_url": "https://api.github.com/repos/acme/crm/pull/2/review_comment",
        "review_comments_url": "https://api.github.com/repos/acme/crm/pull/2/review_comments",
        "statuses_url": "https://api.github.com/repos/acme/crm/pull/2/statuses", "_links":
        {"comments": {"href": "https://api.github.com/repos/acme/crm"}, "commits":
        {"href": "https://api.github.com/repos/acme/crm"}, "statuses": {"href": "https://api.github.com/repos/acme/crm"},
        "html": {"href": "https://api.github.com/repos/acme/crm"}, "issue": {"href":
        "https://api.github.com/repos/acme/crm"}, "review_comments": {"href": "https://api.github.com/repos/acme/crm"},
        "review_comment": {"href": "https://api.github.com/repos/acme/crm"}, "self":
        {"href": "https://api.github.com/repos/acme/crm"}}, "head": {"label": "acme:feature/export",
        "ref": "feature/export", "sha": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35",
        "repo": {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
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
        "watchers_count": 0}, "user": {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
        "html_url": "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}}, "base": {"label":
        "acme:main", "ref": "main", "sha": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749",
        "repo": {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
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
        "watchers_count": 0}, "user": {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
        "html_url": "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}}, "draft": false,
        "mergeable": true, "mergeable_state": "clean", "maintainer_can_modify": false,
        "merged": false, "merge_commit_sha": null, "merged_at": null, "auto_merge":
        null, "merged_by": null, "additions": 1, "changed_files": 1, "commits": 1,
        "deletions": 0, "review_comments": 0}'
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
    body: '{"commit_id": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "path": "src/db.ts",
      "line": 3, "side": "RIGHT", "body": "Is it pooled?"}'
    headers:
      accept:
      - application/vnd.github+json
      content-type:
      - application/json
      x-github-api-version:
      - '2022-11-28'
    method: POST
    uri: https://api.github.com/repos/acme/crm/pulls/2/comments
  response:
    body:
      string: '{"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm/pull/2",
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
        "created_at": "2026-01-12T09:30:00Z", "updated_at": "2026-01-12T09:30:00Z"}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: create_github_review_comment
  arguments:
    body: Is it pooled?
    environment: staging
    line: 3
    number: 2
    path: src/db.ts
  clock: '2027-01-04T12:00:00.000Z'
  data:
    id: 1
    number: 2
    url: https://github.com/acme/crm/pull/2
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
