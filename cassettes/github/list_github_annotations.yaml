interactions:
- request:
    body: ''
    headers:
      accept:
      - application/vnd.github+json
      x-github-api-version:
      - '2022-11-28'
    method: GET
    uri: https://api.github.com/repos/acme/crm/check-runs/70031/annotations?page=1&per_page=30
  response:
    body:
      string: '{"message": "Resource not accessible by personal access token", "documentation_url":
        "https://docs.github.com/rest"}'
    headers:
      content-type:
      - application/json
    status:
      code: 403
      message: Forbidden
metadata:
  action: list_github_annotations
  arguments:
    check_run_id: 70031
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    limitation: The token cannot read check runs. For an Actions job, use get_github_job_log.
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
