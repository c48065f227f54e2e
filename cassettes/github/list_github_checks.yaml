interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/commits/main/check-runs?page=1&per_page=50
  response:
    body:
      string: '{"total_count": 3, "check_runs": [{"id": 70020, "node_id": "N70020",
        "url": "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70020",
        "html_url": "https://github.com/acme/crm/actions/runs/7002/job/70020", "run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70020/run", "check_run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70020/check_run",
        "details_url": "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70020/details",
        "name": "lint", "status": "completed", "conclusion": "success", "run_id":
        7002, "head_sha": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749", "labels": [],
        "steps": [{"name": "Run npm lint", "number": 1, "status": "completed", "conclusion":
        "success"}], "workflow_name": "CI", "head_branch": "main", "output": {"title":
        null, "summary": null, "text": null, "annotations_count": 0, "annotations_url":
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
        "2026-01-12T09:30:00Z", "completed_at": "2026-01-12T09:30:00Z"}, {"id": 70021,
        "node_id": "N70021", "url": "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70021",
        "html_url": "https://github.com/acme/crm/actions/runs/7002/job/70021", "run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70021/run", "check_run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70021/check_run",
        "details_url": "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70021/details",
        "name": "test", "status": "completed", "conclusion": "success", "run_id":
        7002, "head_sha": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749", "labels": [],
        "steps": [{"name": "Run npm test", "number": 1, "status": "completed", "conclusion":
        "success"}], "workflow_name": "CI", "head_branch": "main", "output": {"title":
        null, "summary": null, "text": null, "annotations_count": 0, "annotations_url":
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
        "2026-01-12T09:30:00Z", "completed_at": "2026-01-12T09:30:00Z"}, {"id": 70022,
        "node_id": "N70022", "url": "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70022",
        "html_url": "https://github.com/acme/crm/actions/runs/7002/job/70022", "run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70022/run", "check_run_url":
        "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70022/check_run",
        "details_url": "https://api.github.com/repos/acme/crm/actions/runs/7002/job/70022/details",
        "name": "deploy", "status": "completed", "conclusion": "success", "run_id":
        7002, "head_sha": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749", "labels": [],
        "steps": [{"name": "Run npm deploy", "number": 1, "status": "completed", "conclusion":
        "success"}], "workflow_name": "CI", "head_branch": "main", "output": {"title":
        null, "summary": null, "text": null, "annotations_count": 0, "annotations_url":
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
metadata:
  action: list_github_checks
  arguments:
    environment: staging
    ref: main
  clock: '2027-01-04T12:00:00.000Z'
  data:
    checks:
    - app: github-actions
      job_id: 70020
      name: lint
      status: success
    - app: github-actions
      job_id: 70021
      name: test
      status: success
    - app: github-actions
      job_id: 70022
      name: deploy
      status: success
    ref: main
    total: 3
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
