interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/actions/runs/7003
  response:
    body:
      string: '{"id": 7003, "node_id": "N7003", "url": "https://api.github.com/repos/acme/crm/actions/runs/7003",
        "html_url": "https://github.com/acme/crm/actions/runs/7003", "jobs_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/jobs",
        "logs_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/logs",
        "check_suite_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/check_suite",
        "cancel_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/cancel",
        "rerun_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/rerun",
        "artifacts_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/artifacts",
        "workflow_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/workflow",
        "name": "CI", "path": ".github/workflows/ci.yml", "workflow_id": 401937827,
        "run_number": 3, "run_attempt": 1, "event": "push", "head_branch": "feature/export",
        "head_sha": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "display_title": "Export
        contacts as CSV", "status": "completed", "conclusion": "failure", "head_commit":
        null, "pull_requests": [], "repository": {"id": 1, "node_id": "N1", "url":
        "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "archive_url": "https://api.github.com/repos/acme/crm/archive", "assignees_url":
        "https://api.github.com/repos/acme/crm/assignees", "blobs_url": "https://api.github.com/repos/acme/crm/blobs",
        "branches_url": "https://api.github.com/repos/acme/crm/branches", "clone_url":
        "https://api.github.com/repos/acme/crm/clone", "collaborators_url": "https://api.github.com/repos/acme/crm/collaborators",
        "comments_url": "https://api.github.com/repos/acme/crm/comments", "commits_url":
        "https://api.github.com/repos/acme/crm/commits", "compare_url": "https://api.github.com/repos/acme/crm/compare",
        "contents_url": "https://api.github.com/repos/acme/crm/contents", "contributors_url":
        "https://api.github.com/repos/acme/crm/contributors", "deployments_url": "https://api.github.com/repos/acme/crm/deployments",
        "downloads_url": "https://api.github.com/repos/acme/crm/downloads", "events_url":
        "https://api.github.com/repos/acme/crm/events", "forks_url": "https://api.github.com/repos/acme/crm/forks",
        "git_url": "https://api.github.com/repos/acme/crm/git", "git_commits_url":
        "https://api.github.com/repos/acme/crm/git_commits", "git_refs_url": "https://api.github.com/repos/acme/crm/git_refs",
        "git_tags_url": "https://api.github.com/repos/acme/crm/git_tags", "hooks_url":
        "https://api.github.com/repos/acme/crm/hooks", "issue_comment_url": "https://api.github.com/repos/acme/crm/issue_comment",
        "issue_events_url": "https://api.github.com/repos/acme/crm/issue_events",
        "issues_url": "https://api.github.com/repos/acme/crm/issues", "keys_url":
        "https://api.github.com/repos/acme/crm/keys", "labels_url": "https://api.github.com/repos/acme/crm/labels",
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
        "watchers_count": 0}, "head_repository": {"id": 1, "node_id": "N1", "url":
        "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "archive_url": "https://api.github.com/repos/acme/crm/archive", "assignees_url":
        "https://api.github.com/repos/acme/crm/assignees", "blobs_url": "https://api.github.com/repos/acme/crm/blobs",
        "branches_url": "https://api.github.com/repos/acme/crm/branches", "clone_url":
        "https://api.github.com/repos/acme/crm/clone", "collaborators_url": "https://api.github.com/repos/acme/crm/collaborators",
        "comments_url": "https://api.github.com/repos/acme/crm/comments", "commits_url":
        "https://api.github.com/repos/acme/crm/commits", "compare_url": "https://api.github.com/repos/acme/crm/compare",
        "contents_url": "https://api.github.com/repos/acme/crm/contents", "contributors_url":
        "https://api.github.com/repos/acme/crm/contributors", "deployments_url": "https://api.github.com/repos/acme/crm/deployments",
        "downloads_url": "https://api.github.com/repos/acme/crm/downloads", "events_url":
        "https://api.github.com/repos/acme/crm/events", "forks_url": "https://api.github.com/repos/acme/crm/forks",
        "git_url": "https://api.github.com/repos/acme/crm/git", "git_commits_url":
        "https://api.github.com/repos/acme/crm/git_commits", "git_refs_url": "https://api.github.com/repos/acme/crm/git_refs",
        "git_tags_url": "https://api.github.com/repos/acme/crm/git_tags", "hooks_url":
        "https://api.github.com/repos/acme/crm/hooks", "issue_comment_url": "https://api.github.com/repos/acme/crm/issue_comment",
        "issue_events_url": "https://api.github.com/repos/acme/crm/issue_events",
        "issues_url": "https://api.github.com/repos/acme/crm/issues", "keys_url":
        "https://api.github.com/repos/acme/crm/keys", "labels_url": "https://api.github.com/repos/acme/crm/labels",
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
        "watchers_count": 0}, "created_at": "2026-01-12T09:30:00Z", "updated_at":
        "2026-01-12T09:30:00Z"}'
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
    uri: https://api.github.com/repos/acme/crm/actions/runs/7003/jobs?page=1&per_page=100
  response:
    body:
      string: '{"total_count": 3, "jobs": [{"id": 70030, "node_id": "N70030", "url":
        "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70030", "html_url":
        "https://github.com/acme/crm/actions/runs/7003/job/70030", "run_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70030/run",
        "check_run_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70030/check_run",
        "details_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70030/details",
        "name": "lint", "status": "completed", "conclusion": "success", "run_id":
        7003, "head_sha": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "labels": [],
        "steps": [{"name": "Run npm lint", "number": 1, "status": "completed", "conclusion":
        "success"}], "workflow_name": "CI", "head_branch": "feature/export", "output":
        {"title": null, "summary": null, "text": null, "annotations_count": 0, "annotations_url":
        "https://api.github.com/repos/acme/crm"}, "app": {"id": 1, "node_id": "N1",
        "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "external_url": "https://api.github.com/repos/acme/crm/external", "slug":
        "github-actions", "name": "GitHub Actions", "owner": {"id": 1, "node_id":
        "N1", "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "avatar_url": "https://api.github.com/repos/acme/crm/avatar", "events_url":
        "https://api.github.com/repos/acme/crm/events", "followers_url": "https://api.github.com/repos/acme/crm/followers",
        "following_url": "https://api.github.com/repos/acme/crm/following", "gists_url":
        "https://api.github.com/repos/acme/crm/gists", "organizations_url": "https://api.github.com/repos/acme/crm/organizations",
        "received_events_url": "https://api.github.com/repos/acme/crm/received_events",
        "repos_url": "https://api.github.com/repos/acme/crm/repos", "starred_url":
        "https://api.github.com/repos/acme/crm/starred", "subscriptions_url": "https://api.github.com/repos/acme/crm/subscriptions",
        "login": "github", "type": "User", "site_admin": false, "gravatar_id": null},
        "description": null, "permissions": {}, "events": [], "created_at": "2026-01-12T09:30:00Z",
        "updated_at": "2026-01-12T09:30:00Z"}, "pull_requests": [], "runner_id": null,
        "runner_name": null, "runner_group_id": null, "runner_group_name": null, "external_id":
        null, "check_suite": null, "created_at": "2026-01-12T09:30:00Z", "started_at":
        "2026-01-12T09:30:00Z", "completed_at": "2026-01-12T09:30:00Z"}, {"id": 70031,
        "node_id": "N70031", "url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70031",
        "html_url": "https://github.com/acme/crm/actions/runs/7003/job/70031", "run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70031/run", "check_run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70031/check_run",
        "details_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70031/details",
        "name": "test", "status": "completed", "conclusion": "failure", "run_id":
        7003, "head_sha": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "labels": [],
        "steps": [{"name": "Run npm test", "number": 1, "status": "completed", "conclusion":
        "failure"}], "workflow_name": "CI", "head_branch": "feature/export", "output":
        {"title": null, "summary": null, "text": null, "annotations_count": 0, "annotations_url":
        "https://api.github.com/repos/acme/crm"}, "app": {"id": 1, "node_id": "N1",
        "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "external_url": "https://api.github.com/repos/acme/crm/external", "slug":
        "github-actions", "name": "GitHub Actions", "owner": {"id": 1, "node_id":
        "N1", "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "avatar_url": "https://api.github.com/repos/acme/crm/avatar", "events_url":
        "https://api.github.com/repos/acme/crm/events", "followers_url": "https://api.github.com/repos/acme/crm/followers",
        "following_url": "https://api.github.com/repos/acme/crm/following", "gists_url":
        "https://api.github.com/repos/acme/crm/gists", "organizations_url": "https://api.github.com/repos/acme/crm/organizations",
        "received_events_url": "https://api.github.com/repos/acme/crm/received_events",
        "repos_url": "https://api.github.com/repos/acme/crm/repos", "starred_url":
        "https://api.github.com/repos/acme/crm/starred", "subscriptions_url": "https://api.github.com/repos/acme/crm/subscriptions",
        "login": "github", "type": "User", "site_admin": false, "gravatar_id": null},
        "description": null, "permissions": {}, "events": [], "created_at": "2026-01-12T09:30:00Z",
        "updated_at": "2026-01-12T09:30:00Z"}, "pull_requests": [], "runner_id": null,
        "runner_name": null, "runner_group_id": null, "runner_group_name": null, "external_id":
        null, "check_suite": null, "created_at": "2026-01-12T09:30:00Z", "started_at":
        "2026-01-12T09:30:00Z", "completed_at": "2026-01-12T09:30:00Z"}, {"id": 70032,
        "node_id": "N70032", "url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70032",
        "html_url": "https://github.com/acme/crm/actions/runs/7003/job/70032", "run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70032/run", "check_run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70032/check_run",
        "details_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70032/details",
        "name": "deploy", "status": "completed", "conclusion": "skipped", "run_id":
        7003, "head_sha": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "labels": [],
        "steps": [{"name": "Run npm deploy", "number": 1, "status": "completed", "conclusion":
        "skipped"}], "workflow_name": "CI", "head_branch": "feature/export", "output":
        {"title": null, "summary": null, "text": null, "annotations_count": 0, "annotations_url":
        "https://api.github.com/repos/acme/crm"}, "app": {"id": 1, "node_id": "N1",
        "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "external_url": "https://api.github.com/repos/acme/crm/external", "slug":
        "github-actions", "name": "GitHub Actions", "owner": {"id": 1, "node_id":
        "N1", "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "avatar_url": "https://api.github.com/repos/acme/crm/avatar", "events_url":
        "https://api.github.com/repos/acme/crm/events", "followers_url": "https://api.github.com/repos/acme/crm/followers",
        "following_url": "https://api.github.com/repos/acme/crm/following", "gists_url":
        "https://api.github.com/repos/acme/crm/gists", "organizations_url": "https://api.github.com/repos/acme/crm/organizations",
        "received_events_url": "https://api.github.com/repos/acme/crm/received_events",
        "repos_url": "https://api.github.com/repos/acme/crm/repos", "starred_url":
        "https://api.github.com/repos/acme/crm/starred", "subscriptions_url": "https://api.github.com/repos/acme/crm/subscriptions",
        "login": "github", "type": "User", "site_admin": false, "gravatar_id": null},
        "description": null, "permissions": {}, "events": [], "created_at": "2026-01-12T09:30:00Z",
        "updated_at": "2026-01-12T09:30:00Z"}, "pull_requests": [], "runner_id": null,
        "runner_name": null, "runner_group_id": null, "runner_group_name": null, "external_id":
        null, "check_suite": null, "created_at": "2026-01-12T09:30:00Z", "started_at":
        "2026-01-12T09:30:00Z", "completed_at": "2026-01-12T09:30:00Z"}]}'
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
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/actions/runs/7003
  response:
    body:
      string: '{"id": 7003, "node_id": "N7003", "url": "https://api.github.com/repos/acme/crm/actions/runs/7003",
        "html_url": "https://github.com/acme/crm/actions/runs/7003", "jobs_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/jobs",
        "logs_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/logs",
        "check_suite_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/check_suite",
        "cancel_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/cancel",
        "rerun_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/rerun",
        "artifacts_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/artifacts",
        "workflow_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/workflow",
        "name": "CI", "path": ".github/workflows/ci.yml", "workflow_id": 401937827,
        "run_number": 3, "run_attempt": 1, "event": "push", "head_branch": "feature/export",
        "head_sha": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "display_title": "Export
        contacts as CSV", "status": "completed", "conclusion": "failure", "head_commit":
        null, "pull_requests": [], "repository": {"id": 1, "node_id": "N1", "url":
        "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "archive_url": "https://api.github.com/repos/acme/crm/archive", "assignees_url":
        "https://api.github.com/repos/acme/crm/assignees", "blobs_url": "https://api.github.com/repos/acme/crm/blobs",
        "branches_url": "https://api.github.com/repos/acme/crm/branches", "clone_url":
        "https://api.github.com/repos/acme/crm/clone", "collaborators_url": "https://api.github.com/repos/acme/crm/collaborators",
        "comments_url": "https://api.github.com/repos/acme/crm/comments", "commits_url":
        "https://api.github.com/repos/acme/crm/commits", "compare_url": "https://api.github.com/repos/acme/crm/compare",
        "contents_url": "https://api.github.com/repos/acme/crm/contents", "contributors_url":
        "https://api.github.com/repos/acme/crm/contributors", "deployments_url": "https://api.github.com/repos/acme/crm/deployments",
        "downloads_url": "https://api.github.com/repos/acme/crm/downloads", "events_url":
        "https://api.github.com/repos/acme/crm/events", "forks_url": "https://api.github.com/repos/acme/crm/forks",
        "git_url": "https://api.github.com/repos/acme/crm/git", "git_commits_url":
        "https://api.github.com/repos/acme/crm/git_commits", "git_refs_url": "https://api.github.com/repos/acme/crm/git_refs",
        "git_tags_url": "https://api.github.com/repos/acme/crm/git_tags", "hooks_url":
        "https://api.github.com/repos/acme/crm/hooks", "issue_comment_url": "https://api.github.com/repos/acme/crm/issue_comment",
        "issue_events_url": "https://api.github.com/repos/acme/crm/issue_events",
        "issues_url": "https://api.github.com/repos/acme/crm/issues", "keys_url":
        "https://api.github.com/repos/acme/crm/keys", "labels_url": "https://api.github.com/repos/acme/crm/labels",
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
        "watchers_count": 0}, "head_repository": {"id": 1, "node_id": "N1", "url":
        "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "archive_url": "https://api.github.com/repos/acme/crm/archive", "assignees_url":
        "https://api.github.com/repos/acme/crm/assignees", "blobs_url": "https://api.github.com/repos/acme/crm/blobs",
        "branches_url": "https://api.github.com/repos/acme/crm/branches", "clone_url":
        "https://api.github.com/repos/acme/crm/clone", "collaborators_url": "https://api.github.com/repos/acme/crm/collaborators",
        "comments_url": "https://api.github.com/repos/acme/crm/comments", "commits_url":
        "https://api.github.com/repos/acme/crm/commits", "compare_url": "https://api.github.com/repos/acme/crm/compare",
        "contents_url": "https://api.github.com/repos/acme/crm/contents", "contributors_url":
        "https://api.github.com/repos/acme/crm/contributors", "deployments_url": "https://api.github.com/repos/acme/crm/deployments",
        "downloads_url": "https://api.github.com/repos/acme/crm/downloads", "events_url":
        "https://api.github.com/repos/acme/crm/events", "forks_url": "https://api.github.com/repos/acme/crm/forks",
        "git_url": "https://api.github.com/repos/acme/crm/git", "git_commits_url":
        "https://api.github.com/repos/acme/crm/git_commits", "git_refs_url": "https://api.github.com/repos/acme/crm/git_refs",
        "git_tags_url": "https://api.github.com/repos/acme/crm/git_tags", "hooks_url":
        "https://api.github.com/repos/acme/crm/hooks", "issue_comment_url": "https://api.github.com/repos/acme/crm/issue_comment",
        "issue_events_url": "https://api.github.com/repos/acme/crm/issue_events",
        "issues_url": "https://api.github.com/repos/acme/crm/issues", "keys_url":
        "https://api.github.com/repos/acme/crm/keys", "labels_url": "https://api.github.com/repos/acme/crm/labels",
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
        "watchers_count": 0}, "created_at": "2026-01-12T09:30:00Z", "updated_at":
        "2026-01-12T09:30:00Z"}'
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
    uri: https://api.github.com/repos/acme/crm/actions/runs/7003/jobs?page=1&per_page=100
  response:
    body:
      string: '{"total_count": 3, "jobs": [{"id": 70030, "node_id": "N70030", "url":
        "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70030", "html_url":
        "https://github.com/acme/crm/actions/runs/7003/job/70030", "run_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70030/run",
        "check_run_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70030/check_run",
        "details_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70030/details",
        "name": "lint", "status": "completed", "conclusion": "success", "run_id":
        7003, "head_sha": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "labels": [],
        "steps": [{"name": "Run npm lint", "number": 1, "status": "completed", "conclusion":
        "success"}], "workflow_name": "CI", "head_branch": "feature/export", "output":
        {"title": null, "summary": null, "text": null, "annotations_count": 0, "annotations_url":
        "https://api.github.com/repos/acme/crm"}, "app": {"id": 1, "node_id": "N1",
        "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "external_url": "https://api.github.com/repos/acme/crm/external", "slug":
        "github-actions", "name": "GitHub Actions", "owner": {"id": 1, "node_id":
        "N1", "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "avatar_url": "https://api.github.com/repos/acme/crm/avatar", "events_url":
        "https://api.github.com/repos/acme/crm/events", "followers_url": "https://api.github.com/repos/acme/crm/followers",
        "following_url": "https://api.github.com/repos/acme/crm/following", "gists_url":
        "https://api.github.com/repos/acme/crm/gists", "organizations_url": "https://api.github.com/repos/acme/crm/organizations",
        "received_events_url": "https://api.github.com/repos/acme/crm/received_events",
        "repos_url": "https://api.github.com/repos/acme/crm/repos", "starred_url":
        "https://api.github.com/repos/acme/crm/starred", "subscriptions_url": "https://api.github.com/repos/acme/crm/subscriptions",
        "login": "github", "type": "User", "site_admin": false, "gravatar_id": null},
        "description": null, "permissions": {}, "events": [], "created_at": "2026-01-12T09:30:00Z",
        "updated_at": "2026-01-12T09:30:00Z"}, "pull_requests": [], "runner_id": null,
        "runner_name": null, "runner_group_id": null, "runner_group_name": null, "external_id":
        null, "check_suite": null, "created_at": "2026-01-12T09:30:00Z", "started_at":
        "2026-01-12T09:30:00Z", "completed_at": "2026-01-12T09:30:00Z"}, {"id": 70031,
        "node_id": "N70031", "url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70031",
        "html_url": "https://github.com/acme/crm/actions/runs/7003/job/70031", "run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70031/run", "check_run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70031/check_run",
        "details_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70031/details",
        "name": "test", "status": "completed", "conclusion": "failure", "run_id":
        7003, "head_sha": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "labels": [],
        "steps": [{"name": "Run npm test", "number": 1, "status": "completed", "conclusion":
        "failure"}], "workflow_name": "CI", "head_branch": "feature/export", "output":
        {"title": null, "summary": null, "text": null, "annotations_count": 0, "annotations_url":
        "https://api.github.com/repos/acme/crm"}, "app": {"id": 1, "node_id": "N1",
        "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "external_url": "https://api.github.com/repos/acme/crm/external", "slug":
        "github-actions", "name": "GitHub Actions", "owner": {"id": 1, "node_id":
        "N1", "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "avatar_url": "https://api.github.com/repos/acme/crm/avatar", "events_url":
        "https://api.github.com/repos/acme/crm/events", "followers_url": "https://api.github.com/repos/acme/crm/followers",
        "following_url": "https://api.github.com/repos/acme/crm/following", "gists_url":
        "https://api.github.com/repos/acme/crm/gists", "organizations_url": "https://api.github.com/repos/acme/crm/organizations",
        "received_events_url": "https://api.github.com/repos/acme/crm/received_events",
        "repos_url": "https://api.github.com/repos/acme/crm/repos", "starred_url":
        "https://api.github.com/repos/acme/crm/starred", "subscriptions_url": "https://api.github.com/repos/acme/crm/subscriptions",
        "login": "github", "type": "User", "site_admin": false, "gravatar_id": null},
        "description": null, "permissions": {}, "events": [], "created_at": "2026-01-12T09:30:00Z",
        "updated_at": "2026-01-12T09:30:00Z"}, "pull_requests": [], "runner_id": null,
        "runner_name": null, "runner_group_id": null, "runner_group_name": null, "external_id":
        null, "check_suite": null, "created_at": "2026-01-12T09:30:00Z", "started_at":
        "2026-01-12T09:30:00Z", "completed_at": "2026-01-12T09:30:00Z"}, {"id": 70032,
        "node_id": "N70032", "url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70032",
        "html_url": "https://github.com/acme/crm/actions/runs/7003/job/70032", "run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70032/run", "check_run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70032/check_run",
        "details_url": "https://api.github.com/repos/acme/crm/actions/runs/7003/job/70032/details",
        "name": "deploy", "status": "completed", "conclusion": "skipped", "run_id":
        7003, "head_sha": "c83d15f7a2e9406b8d1f3a5c7e90b2d4f6a81c35", "labels": [],
        "steps": [{"name": "Run npm deploy", "number": 1, "status": "completed", "conclusion":
        "skipped"}], "workflow_name": "CI", "head_branch": "feature/export", "output":
        {"title": null, "summary": null, "text": null, "annotations_count": 0, "annotations_url":
        "https://api.github.com/repos/acme/crm"}, "app": {"id": 1, "node_id": "N1",
        "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "external_url": "https://api.github.com/repos/acme/crm/external", "slug":
        "github-actions", "name": "GitHub Actions", "owner": {"id": 1, "node_id":
        "N1", "url": "https://api.github.com/repos/acme/crm", "html_url": "https://github.com/acme/crm",
        "avatar_url": "https://api.github.com/repos/acme/crm/avatar", "events_url":
        "https://api.github.com/repos/acme/crm/events", "followers_url": "https://api.github.com/repos/acme/crm/followers",
        "following_url": "https://api.github.com/repos/acme/crm/following", "gists_url":
        "https://api.github.com/repos/acme/crm/gists", "organizations_url": "https://api.github.com/repos/acme/crm/organizations",
        "received_events_url": "https://api.github.com/repos/acme/crm/received_events",
        "repos_url": "https://api.github.com/repos/acme/crm/repos", "starred_url":
        "https://api.github.com/repos/acme/crm/starred", "subscriptions_url": "https://api.github.com/repos/acme/crm/subscriptions",
        "login": "github", "type": "User", "site_admin": false, "gravatar_id": null},
        "description": null, "permissions": {}, "events": [], "created_at": "2026-01-12T09:30:00Z",
        "updated_at": "2026-01-12T09:30:00Z"}, "pull_requests": [], "runner_id": null,
        "runner_name": null, "runner_group_id": null, "runner_group_name": null, "external_id":
        null, "check_suite": null, "created_at": "2026-01-12T09:30:00Z", "started_at":
        "2026-01-12T09:30:00Z", "completed_at": "2026-01-12T09:30:00Z"}]}'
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
    body: '{}'
    headers:
      accept:
      - application/vnd.github+json
      content-type:
      - application/json
      x-github-api-version:
      - '2022-11-28'
    method: POST
    uri: https://api.github.com/repos/acme/crm/actions/runs/7003/rerun-failed-jobs
  response:
    body:
      string: '{}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: rerun_github_failed_jobs
  arguments:
    environment: staging
    run_id: 7003
  clock: '2027-01-04T12:00:00.000Z'
  data:
    run_id: 7003
    status: requested
    url: https://github.com/acme/crm/actions/runs/7003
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
