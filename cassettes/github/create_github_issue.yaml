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
        2, "open_issues_count": 2, "forks": 0, "forks_count": 0, "network_count":
        0, "size": 0, "stargazers_count": 0, "subscribers_count": 0, "watchers": 0,
        "watchers_count": 0}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"title": "The export test fails", "body": "The header row is missing."}'
    headers:
      accept:
      - application/vnd.github+json
      content-type:
      - application/json
      x-github-api-version:
      - '2022-11-28'
    method: POST
    uri: https://api.github.com/repos/acme/crm/issues
  response:
    body:
      string: '{"id": 3, "node_id": "N3", "url": "https://api.github.com/repos/acme/crm/issues/3",
        "html_url": "https://github.com/acme/crm/issues/3", "comments_url": "https://api.github.com/repos/acme/crm/issues/3/comments",
        "events_url": "https://api.github.com/repos/acme/crm/issues/3/events", "labels_url":
        "https://api.github.com/repos/acme/crm/issues/3/labels", "repository_url":
        "https://api.github.com/repos/acme/crm/issues/3/repository", "number": 3,
        "user": {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
        "html_url": "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}, "title": "The export
        test fails", "body": "The header row is missing.", "labels": [], "locked":
        false, "state": "open", "comments": 0, "author_association": "MEMBER", "assignee":
        null, "closed_at": null, "milestone": null, "created_at": "2026-01-12T09:30:00Z",
        "updated_at": "2026-01-12T09:30:00Z"}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: create_github_issue
  arguments:
    body: The header row is missing.
    environment: staging
    title: The export test fails
  clock: '2027-01-04T12:00:00.000Z'
  data:
    author: acme-developer
    comments: 0
    number: 3
    state: open
    title: The export test fails
    updated_at: '2026-01-12T09:30:00Z'
    url: https://github.com/acme/crm/issues/3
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
