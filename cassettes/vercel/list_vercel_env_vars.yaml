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
    uri: https://api.vercel.com/v1/env?projectId=prj_acmeweb&teamId=team_acme
  response:
    body:
      string: '{"data": [], "pagination": {"count": 0, "next": null, "prev": null}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_vercel_env_vars
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    target: preview
    variables:
    - name: DATABASE_URL
      targets:
      - preview
      type: encrypted
      updated_at: '2027-01-01T17:20:00.020Z'
    - name: EXPORT_FORMAT
      targets:
      - preview
      type: sensitive
      updated_at: '2027-01-04T12:00:00.000Z'
    - name: NEXT_PUBLIC_APP_NAME
      targets:
      - preview
      - production
      type: encrypted
      updated_at: '2027-01-01T17:20:00.000Z'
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
