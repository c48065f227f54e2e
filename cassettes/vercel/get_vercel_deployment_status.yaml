interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.vercel.com/v13/deployments/dpl_2?withGitRepoInfo=true&teamId=team_acme
  response:
    body:
      string: '{"id": "dpl_2", "name": "acme-web", "projectId": "prj_acmeweb", "ownerId":
        "team_acme", "url": "acme-web-2.example.com", "inspectorUrl": "https://vercel.com/acme/acme-web/2",
        "creator": {"uid": "user_1"}, "type": "LAMBDAS", "version": 2, "plan": "pro",
        "createdIn": "iad1", "regions": ["iad1"], "build": {"env": []}, "env": [],
        "routes": null, "projectSettings": {}, "duration": {}, "team": {"id": "team_acme",
        "name": "Acme", "slug": "acme"}, "createdAt": 1798974000000, "bootedAt": 1798974000000,
        "buildingAt": 1798974000000, "aliasAssigned": true, "buildSkipped": false,
        "public": false, "isInConcurrentBuildsQueue": false, "isInSystemBuildsQueue":
        false, "target": null, "status": "READY", "readyState": "READY", "meta": {"githubCommitRef":
        "staging", "githubCommitSha": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "githubCommitMessage": "Add the contact list"}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_vercel_deployment_status
  arguments:
    deployment_id: dpl_2
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    branch: staging
    commit: 4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012
    commit_message: Add the contact list
    created_at: '2027-01-03T11:00:00.000Z'
    dashboard: https://vercel.com/acme/acme-web/2
    deployment_id: dpl_2
    status: READY
    target: preview
    url: https://acme-web-2.example.com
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
