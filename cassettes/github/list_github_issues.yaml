interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/issues?state=open&page=1&per_page=20
  response:
    body:
      string: '[{"id": 3, "node_id": "N3", "url": "https://api.github.com/repos/acme/crm/issues/3",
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
        "updated_at": "2026-01-12T09:30:00Z"}, {"id": 2, "node_id": "N2", "url": "https://api.github.com/repos/acme/crm/pull/2",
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
        "patch_url": "https://github.com/acme/crm/pull/2"}}, {"id": 1, "node_id":
        "N1", "url": "https://api.github.com/repos/acme/crm/issues/1", "html_url":
        "https://github.com/acme/crm/issues/1", "comments_url": "https://api.github.com/repos/acme/crm/issues/1/comments",
        "events_url": "https://api.github.com/repos/acme/crm/issues/1/events", "labels_url":
        "https://api.github.com/repos/acme/crm/issues/1/labels", "repository_url":
        "https://api.github.com/repos/acme/crm/issues/1/repository", "number": 1,
        "user": {"id": 1, "node_id": "N1", "url": "https://api.github.com/repos/acme/crm",
        "html_url": "https://github.com/acme/crm", "avatar_url": "https://api.github.com/repos/acme/crm/avatar",
        "events_url": "https://api.github.com/repos/acme/crm/events", "followers_url":
        "https://api.github.com/repos/acme/crm/followers", "following_url": "https://api.github.com/repos/acme/crm/following",
        "gists_url": "https://api.github.com/repos/acme/crm/gists", "organizations_url":
        "https://api.github.com/repos/acme/crm/organizations", "received_events_url":
        "https://api.github.com/repos/acme/crm/received_events", "repos_url": "https://api.github.com/repos/acme/crm/repos",
        "starred_url": "https://api.github.com/repos/acme/crm/starred", "subscriptions_url":
        "https://api.github.com/repos/acme/crm/subscriptions", "login": "acme-developer",
        "type": "User", "site_admin": false, "gravatar_id": null}, "title": "Search
        ignores accents", "body": "Searching for cafe does not find caf\u00e9.", "labels":
        ["bug"], "locked": false, "state": "open", "comments": 0, "author_association":
        "MEMBER", "assignee": null, "closed_at": null, "milestone": null, "created_at":
        "2026-01-12T09:30:00Z", "updated_at": "2026-01-12T09:30:00Z"}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_github_issues
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    issues:
    - author: acme-developer
      comments: 0
      number: 3
      state: open
      title: The export test fails
      updated_at: '2026-01-12T09:30:00Z'
    - author: acme-developer
      comments: 0
      labels:
      - bug
      number: 1
      state: open
      title: Search ignores accents
      updated_at: '2026-01-12T09:30:00Z'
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
