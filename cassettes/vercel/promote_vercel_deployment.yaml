interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.vercel.com/v13/deployments/dpl_3?withGitRepoInfo=true&teamId=team_acme
  response:
    body:
      string: '{"id": "dpl_3", "name": "acme-web", "projectId": "prj_acmeweb", "ownerId":
        "team_acme", "url": "acme-web-3.example.com", "inspectorUrl": "https://vercel.com/acme/acme-web/3",
        "creator": {"uid": "user_1"}, "type": "LAMBDAS", "version": 2, "plan": "pro",
        "createdIn": "iad1", "regions": ["iad1"], "build": {"env": []}, "env": [],
        "routes": null, "projectSettings": {}, "duration": {}, "team": {"id": "team_acme",
        "name": "Acme", "slug": "acme"}, "createdAt": 1798977600000, "bootedAt": 1798977600000,
        "buildingAt": 1798977600000, "aliasAssigned": true, "buildSkipped": false,
        "public": false, "isInConcurrentBuildsQueue": false, "isInSystemBuildsQueue":
        false, "target": "production", "status": "READY", "readyState": "READY", "meta":
        {"githubCommitRef": "main", "githubCommitSha": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "githubCommitMessage": "Add the contact list"}, "readySubstate": "PROMOTED"}'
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
    uri: https://api.vercel.com/v7/deployments?projectId=prj_acmeweb&target=production&limit=100&teamId=team_acme
  response:
    body:
      string: '{"deployments": [{"id": "dpl_3", "name": "acme-web", "projectId": "prj_acmeweb",
        "ownerId": "team_acme", "team": {"id": "team_acme", "name": "Acme", "slug":
        "acme"}, "url": "acme-web-3.example.com", "type": "LAMBDAS", "creator": {"uid":
        "user_1"}, "createdAt": 1798977600000, "meta": {"githubCommitRef": "main",
        "githubCommitSha": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012", "githubCommitMessage":
        "Add the contact list"}, "target": "production", "inspectorUrl": "https://vercel.com/acme/acme-web/3",
        "readyState": "READY", "readySubstate": "PROMOTED", "aliasAssigned": true,
        "uid": "dpl_3", "created": 1798977600000, "state": "READY"}, {"id": "dpl_1",
        "name": "acme-web", "projectId": "prj_acmeweb", "ownerId": "team_acme", "team":
        {"id": "team_acme", "name": "Acme", "slug": "acme"}, "url": "acme-web-1.example.com",
        "type": "LAMBDAS", "creator": {"uid": "user_1"}, "createdAt": 1798884000000,
        "meta": {"githubCommitRef": "main", "githubCommitSha": "1d6e83b5f27a04c9e8b1d3a6c50f7e92b4a8d061",
        "githubCommitMessage": "Start the app"}, "target": "production", "inspectorUrl":
        "https://vercel.com/acme/acme-web/1", "readyState": "READY", "readySubstate":
        "PROMOTED", "aliasAssigned": true, "uid": "dpl_1", "created": 1798884000000,
        "state": "READY"}], "pagination": {"count": 2, "next": null, "prev": null}}'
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
        false, "serverlessFunctionRegion": "iad1", "alias": [], "deploymentExpiration":
        {}, "resourceConfig": {"functionDefaultRegions": ["iad1"]}, "defaultResourceConfig":
        {"functionDefaultRegions": ["iad1"]}, "link": {"type": "github", "org": "acme",
        "repo": "crm", "repoId": 1001, "productionBranch": "main", "gitCredentialId":
        "cred_1", "deployHooks": []}, "lastAliasRequest": {"fromDeploymentId": "dpl_3",
        "toDeploymentId": "dpl_1", "type": "rollback", "jobStatus": "succeeded", "requestedAt":
        1799064000030}, "env": [{"id": "var_1", "key": "NEXT_PUBLIC_APP_NAME", "value":
        "[REDACTED]", "target": ["production", "preview"], "createdAt": 1798824000000,
        "updatedAt": 1798824000000, "type": "encrypted", "securityIssues": []}, {"id":
        "var_2", "key": "DATABASE_URL", "value": "[REDACTED]", "target": ["production"],
        "createdAt": 1798824000010, "updatedAt": 1798824000010, "type": "encrypted",
        "securityIssues": []}, {"id": "var_3", "key": "DATABASE_URL", "value": "[REDACTED]",
        "target": ["preview"], "createdAt": 1798824000020, "updatedAt": 1798824000020,
        "type": "encrypted", "securityIssues": []}], "targets": {"production": {"id":
        "dpl_1", "createdAt": 1798884000000, "createdIn": "iad1", "name": "acme-web",
        "plan": "pro", "readyState": "READY", "type": "LAMBDAS", "url": "acme-web-1.example.com",
        "creator": null, "deploymentHostname": "acme-web-1.example.com", "private":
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
    method: GET
    uri: https://api.vercel.com/v13/deployments/dpl_3?withGitRepoInfo=true&teamId=team_acme
  response:
    body:
      string: '{"id": "dpl_3", "name": "acme-web", "projectId": "prj_acmeweb", "ownerId":
        "team_acme", "url": "acme-web-3.example.com", "inspectorUrl": "https://vercel.com/acme/acme-web/3",
        "creator": {"uid": "user_1"}, "type": "LAMBDAS", "version": 2, "plan": "pro",
        "createdIn": "iad1", "regions": ["iad1"], "build": {"env": []}, "env": [],
        "routes": null, "projectSettings": {}, "duration": {}, "team": {"id": "team_acme",
        "name": "Acme", "slug": "acme"}, "createdAt": 1798977600000, "bootedAt": 1798977600000,
        "buildingAt": 1798977600000, "aliasAssigned": true, "buildSkipped": false,
        "public": false, "isInConcurrentBuildsQueue": false, "isInSystemBuildsQueue":
        false, "target": "production", "status": "READY", "readyState": "READY", "meta":
        {"githubCommitRef": "main", "githubCommitSha": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "githubCommitMessage": "Add the contact list"}, "readySubstate": "PROMOTED"}'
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
    uri: https://api.vercel.com/v7/deployments?projectId=prj_acmeweb&target=production&limit=100&teamId=team_acme
  response:
    body:
      string: '{"deployments": [{"id": "dpl_3", "name": "acme-web", "projectId": "prj_acmeweb",
        "ownerId": "team_acme", "team": {"id": "team_acme", "name": "Acme", "slug":
        "acme"}, "url": "acme-web-3.example.com", "type": "LAMBDAS", "creator": {"uid":
        "user_1"}, "createdAt": 1798977600000, "meta": {"githubCommitRef": "main",
        "githubCommitSha": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012", "githubCommitMessage":
        "Add the contact list"}, "target": "production", "inspectorUrl": "https://vercel.com/acme/acme-web/3",
        "readyState": "READY", "readySubstate": "PROMOTED", "aliasAssigned": true,
        "uid": "dpl_3", "created": 1798977600000, "state": "READY"}, {"id": "dpl_1",
        "name": "acme-web", "projectId": "prj_acmeweb", "ownerId": "team_acme", "team":
        {"id": "team_acme", "name": "Acme", "slug": "acme"}, "url": "acme-web-1.example.com",
        "type": "LAMBDAS", "creator": {"uid": "user_1"}, "createdAt": 1798884000000,
        "meta": {"githubCommitRef": "main", "githubCommitSha": "1d6e83b5f27a04c9e8b1d3a6c50f7e92b4a8d061",
        "githubCommitMessage": "Start the app"}, "target": "production", "inspectorUrl":
        "https://vercel.com/acme/acme-web/1", "readyState": "READY", "readySubstate":
        "PROMOTED", "aliasAssigned": true, "uid": "dpl_1", "created": 1798884000000,
        "state": "READY"}], "pagination": {"count": 2, "next": null, "prev": null}}'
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
        false, "serverlessFunctionRegion": "iad1", "alias": [], "deploymentExpiration":
        {}, "resourceConfig": {"functionDefaultRegions": ["iad1"]}, "defaultResourceConfig":
        {"functionDefaultRegions": ["iad1"]}, "link": {"type": "github", "org": "acme",
        "repo": "crm", "repoId": 1001, "productionBranch": "main", "gitCredentialId":
        "cred_1", "deployHooks": []}, "lastAliasRequest": {"fromDeploymentId": "dpl_3",
        "toDeploymentId": "dpl_1", "type": "rollback", "jobStatus": "succeeded", "requestedAt":
        1799064000030}, "env": [{"id": "var_1", "key": "NEXT_PUBLIC_APP_NAME", "value":
        "[REDACTED]", "target": ["production", "preview"], "createdAt": 1798824000000,
        "updatedAt": 1798824000000, "type": "encrypted", "securityIssues": []}, {"id":
        "var_2", "key": "DATABASE_URL", "value": "[REDACTED]", "target": ["production"],
        "createdAt": 1798824000010, "updatedAt": 1798824000010, "type": "encrypted",
        "securityIssues": []}, {"id": "var_3", "key": "DATABASE_URL", "value": "[REDACTED]",
        "target": ["preview"], "createdAt": 1798824000020, "updatedAt": 1798824000020,
        "type": "encrypted", "securityIssues": []}], "targets": {"production": {"id":
        "dpl_1", "createdAt": 1798884000000, "createdIn": "iad1", "name": "acme-web",
        "plan": "pro", "readyState": "READY", "type": "LAMBDAS", "url": "acme-web-1.example.com",
        "creator": null, "deploymentHostname": "acme-web-1.example.com", "private":
        true, "userId": "user_1"}}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.vercel.com/v10/projects/prj_acmeweb/promote/dpl_3?teamId=team_acme
  response:
    body:
      string: ''
    headers: {}
    status:
      code: 201
      message: Created
metadata:
  action: promote_vercel_deployment
  arguments:
    deployment_id: dpl_3
    environment: production
  clock: '2027-01-04T12:00:00.000Z'
  data:
    deployment_id: dpl_3
    notes:
    - This was rolled back in production. Deploying it undoes that rollback.
    - It runs with the variables that it was built with, so later changes to them
      will not apply. The database stays as it is.
    - Call get_vercel_project_context and look at serving_production and last_switch.
    replaces: dpl_1
    switch: requested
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
