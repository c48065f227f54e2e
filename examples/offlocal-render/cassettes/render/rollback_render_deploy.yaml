interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.render.com/v1/services/srv-staging/deploys/dep-1
  response:
    body:
      string: '{"id": "dep-1", "status": "deactivated", "commit": {"id": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012"},
        "createdAt": "2027-01-04T11:30:00.000Z", "finishedAt": "2027-01-04T11:30:00.000Z"}'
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
    uri: https://api.render.com/v1/services/srv-staging
  response:
    body:
      string: '{"id": "srv-staging", "name": "acme-staging", "ownerId": "tea-acme",
        "branch": "main", "type": "web_service", "serviceDetails": {"url": "https://acme-staging.example.com"},
        "suspended": "not_suspended", "suspenders": []}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"deployId": "dep-1"}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.render.com/v1/services/srv-staging/rollback
  response:
    body:
      string: '{"id": "dep-4", "status": "live", "commit": {"id": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012"},
        "createdAt": "2027-01-04T12:00:00.000Z", "finishedAt": "2027-01-04T12:00:00.000Z"}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: rollback_render_deploy
  arguments:
    deployment_id: dep-1
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    deployment_id: dep-4
    status: live
  mappings:
    production:
      serviceId: srv-production
    staging:
      serviceId: srv-staging
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
