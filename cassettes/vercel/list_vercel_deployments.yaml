interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.vercel.com/v6/deployments?projectId=prj_acmeweb&target=production&state=READY&limit=1&teamId=team_acme
  response:
    body:
      string: '{"deployments": [{"name": "acme-web", "projectId": "prj_acmeweb", "url":
        "acme-web-3.example.com", "type": "LAMBDAS", "creator": {"uid": "user_1"},
        "meta": {"githubCommitRef": "main", "githubCommitSha": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "githubCommitMessage": "Add the contact list"}, "target": "production", "inspectorUrl":
        "https://vercel.com/acme/acme-web/3", "uid": "dpl_3", "created": 1798977600000,
        "state": "READY"}], "pagination": {"count": 1, "next": 1798977600000, "prev":
        null}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_vercel_deployments
  arguments:
    environment: production
    limit: 1
    state: READY
  clock: '2027-01-04T12:00:00.000Z'
  data:
    deployments:
    - branch: main
      commit: 4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012
      commit_message: Add the contact list
      created_at: '2027-01-03T12:00:00.000Z'
      deployment_id: dpl_3
      status: READY
      target: production
      url: https://acme-web-3.example.com
    next_cursor: '1798977600000'
    target: production
  mappings:
    production:
      projectId: prj_acmeweb
      projectName: acme-web
      teamId: team_acme
    staging:
      projectId: prj_acmeweb
      projectName: acme-web
      teamId: team_acme
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
