interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.vercel.com/v13/deployments/dpl_4?withGitRepoInfo=true&teamId=team_acme
  response:
    body:
      string: '{"id": "dpl_4", "name": "acme-web", "projectId": "prj_acmeweb", "ownerId":
        "team_acme", "url": "acme-web-4.example.com", "inspectorUrl": "https://vercel.com/acme/acme-web/4",
        "creator": {"uid": "user_1"}, "type": "LAMBDAS", "version": 2, "plan": "pro",
        "createdIn": "iad1", "regions": ["iad1"], "build": {"env": []}, "env": [],
        "routes": null, "projectSettings": {}, "duration": {}, "team": {"id": "team_acme",
        "name": "Acme", "slug": "acme"}, "createdAt": 1799064000010, "bootedAt": 1799064000010,
        "buildingAt": 1799064000010, "aliasAssigned": false, "buildSkipped": false,
        "public": false, "isInConcurrentBuildsQueue": false, "isInSystemBuildsQueue":
        false, "target": null, "status": "BUILDING", "readyState": "BUILDING", "meta":
        {"githubCommitRef": "slow-build", "githubCommitSha": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749",
        "githubCommitMessage": "Store invoices in the database"}, "source": "api-trigger-git-deploy"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.vercel.com/v9/projects/prj_acmeweb?rollbackInfo=true&teamId=team_acme
  response:
    body:
      string: '{"id": "prj_acmeweb", "name": "acme-web", "accountId": "team_acme",
        "framework": "nextjs", "nodeVersion": "22.x", "directoryListing": false, "autoAssignCustomDomains":
        true, "serverlessFunctionRegion": "iad1", "alias": [], "deploymentExpiration":
        {}, "resourceConfig": {"functionDefaultRegions": ["iad1"]}, "defaultResourceConfig":
        {"functionDefaultRegions": ["iad1"]}, "link": {"type": "github", "org": "acme",
        "repo": "crm", "repoId": 1001, "productionBranch": "main", "gitCredentialId":
        "cred_1", "deployHooks": []}, "env": [{"id": "var_1", "key": "NEXT_PUBLIC_APP_NAME",
        "value": "[REDACTED]", "target": ["production", "preview"], "createdAt": 1798824000000,
        "updatedAt": 1798824000000, "type": "encrypted", "securityIssues": []}, {"id":
        "var_2", "key": "DATABASE_URL", "value": "[REDACTED]", "target": ["production"],
        "createdAt": 1798824000010, "updatedAt": 1798824000010, "type": "encrypted",
        "securityIssues": []}, {"id": "var_3", "key": "DATABASE_URL", "value": "[REDACTED]",
        "target": ["preview"], "createdAt": 1798824000020, "updatedAt": 1798824000020,
        "type": "encrypted", "securityIssues": []}], "targets": {"production": {"id":
        "dpl_3", "createdAt": 1798977600000, "createdIn": "iad1", "name": "acme-web",
        "plan": "pro", "readyState": "READY", "type": "LAMBDAS", "url": "acme-web-3.example.com",
        "creator": null, "deploymentHostname": "acme-web-3.example.com", "private":
        true, "userId": "user_1"}}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers: {}
    method: PATCH
    uri: https://api.vercel.com/v12/deployments/dpl_4/cancel?teamId=team_acme
  response:
    body:
      string: '{"id": "dpl_4", "name": "acme-web", "projectId": "prj_acmeweb", "ownerId":
        "team_acme", "url": "acme-web-4.example.com", "inspectorUrl": "https://vercel.com/acme/acme-web/4",
        "creator": {"uid": "user_1"}, "type": "LAMBDAS", "version": 2, "plan": "pro",
        "createdIn": "iad1", "regions": ["iad1"], "build": {"env": []}, "env": [],
        "routes": null, "projectSettings": {}, "duration": {}, "team": {"id": "team_acme",
        "name": "Acme", "slug": "acme"}, "createdAt": 1799064000010, "bootedAt": 1799064000010,
        "buildingAt": 1799064000010, "aliasAssigned": false, "buildSkipped": false,
        "public": false, "isInConcurrentBuildsQueue": false, "isInSystemBuildsQueue":
        false, "target": null, "status": "CANCELED", "readyState": "CANCELED", "meta":
        {"githubCommitRef": "slow-build", "githubCommitSha": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749",
        "githubCommitMessage": "Store invoices in the database"}, "source": "api-trigger-git-deploy"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: cancel_vercel_deployment
  arguments:
    deployment_id: dpl_4
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    branch: slow-build
    commit: 9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749
    commit_message: Store invoices in the database
    created_at: '2027-01-04T12:00:00.010Z'
    deployment_id: dpl_4
    status: CANCELED
    target: preview
    url: https://acme-web-4.example.com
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
