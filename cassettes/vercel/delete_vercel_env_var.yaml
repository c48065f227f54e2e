interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.vercel.com/v10/projects/prj_acmeweb/env?teamId=team_acme
  response:
    body:
      string: '{"envs": [{"id": "var_1", "key": "NEXT_PUBLIC_APP_NAME", "value": "[REDACTED]",
        "target": ["production", "preview"], "createdAt": 1798824000000, "updatedAt":
        1798824000000, "type": "encrypted", "securityIssues": []}, {"id": "var_2",
        "key": "DATABASE_URL", "value": "[REDACTED]", "target": ["production"], "createdAt":
        1798824000010, "updatedAt": 1798824000010, "type": "encrypted", "securityIssues":
        []}, {"id": "var_3", "key": "DATABASE_URL", "value": "[REDACTED]", "target":
        ["preview"], "createdAt": 1798824000020, "updatedAt": 1798824000020, "type":
        "encrypted", "securityIssues": []}, {"id": "var_4", "key": "EXPORT_FORMAT",
        "value": "[REDACTED]", "target": ["preview"], "createdAt": 1799064000000,
        "updatedAt": 1799064000000, "type": "sensitive", "securityIssues": []}], "hiddenProductionEnvCount":
        0}'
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
        "type": "encrypted", "securityIssues": []}, {"id": "var_4", "key": "EXPORT_FORMAT",
        "value": "[REDACTED]", "target": ["preview"], "createdAt": 1799064000000,
        "updatedAt": 1799064000000, "type": "sensitive", "securityIssues": []}], "targets":
        {"production": {"id": "dpl_3", "createdAt": 1798977600000, "createdIn": "iad1",
        "name": "acme-web", "plan": "pro", "readyState": "READY", "type": "LAMBDAS",
        "url": "acme-web-3.example.com", "creator": null, "deploymentHostname": "acme-web-3.example.com",
        "private": true, "userId": "user_1"}}}'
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
    uri: https://api.vercel.com/v10/projects/prj_acmeweb/env?teamId=team_acme
  response:
    body:
      string: '{"envs": [{"id": "var_1", "key": "NEXT_PUBLIC_APP_NAME", "value": "[REDACTED]",
        "target": ["production", "preview"], "createdAt": 1798824000000, "updatedAt":
        1798824000000, "type": "encrypted", "securityIssues": []}, {"id": "var_2",
        "key": "DATABASE_URL", "value": "[REDACTED]", "target": ["production"], "createdAt":
        1798824000010, "updatedAt": 1798824000010, "type": "encrypted", "securityIssues":
        []}, {"id": "var_3", "key": "DATABASE_URL", "value": "[REDACTED]", "target":
        ["preview"], "createdAt": 1798824000020, "updatedAt": 1798824000020, "type":
        "encrypted", "securityIssues": []}, {"id": "var_4", "key": "EXPORT_FORMAT",
        "value": "[REDACTED]", "target": ["preview"], "createdAt": 1799064000000,
        "updatedAt": 1799064000000, "type": "sensitive", "securityIssues": []}], "hiddenProductionEnvCount":
        0}'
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
        "type": "encrypted", "securityIssues": []}, {"id": "var_4", "key": "EXPORT_FORMAT",
        "value": "[REDACTED]", "target": ["preview"], "createdAt": 1799064000000,
        "updatedAt": 1799064000000, "type": "sensitive", "securityIssues": []}], "targets":
        {"production": {"id": "dpl_3", "createdAt": 1798977600000, "createdIn": "iad1",
        "name": "acme-web", "plan": "pro", "readyState": "READY", "type": "LAMBDAS",
        "url": "acme-web-3.example.com", "creator": null, "deploymentHostname": "acme-web-3.example.com",
        "private": true, "userId": "user_1"}}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers: {}
    method: DELETE
    uri: https://api.vercel.com/v9/projects/prj_acmeweb/env/var_4?teamId=team_acme
  response:
    body:
      string: '{"id": "var_4", "key": "EXPORT_FORMAT", "value": "[REDACTED]", "target":
        ["preview"], "createdAt": 1799064000000, "updatedAt": 1799064000000, "type":
        "sensitive", "securityIssues": []}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: delete_vercel_env_var
  arguments:
    environment: staging
    key: EXPORT_FORMAT
  clock: '2027-01-04T12:00:00.000Z'
  data:
    deleted: true
    key: EXPORT_FORMAT
    note: Running deployments keep their old variables until the next create_vercel_deployment.
      Redeploying a prebuilt deployment does not apply the change.
    target:
    - preview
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
