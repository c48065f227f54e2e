interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.render.com/v1/services/srv-staging/deploys?limit=10
  response:
    body:
      string: '[{"cursor": "dep-3", "deploy": {"id": "dep-3", "status": "live", "commit":
        {"id": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749"}, "createdAt": "2027-01-04T12:00:00.000Z",
        "finishedAt": "2027-01-04T12:00:00.000Z"}}, {"cursor": "dep-1", "deploy":
        {"id": "dep-1", "status": "deactivated", "commit": {"id": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012"},
        "createdAt": "2027-01-04T11:30:00.000Z", "finishedAt": "2027-01-04T11:30:00.000Z"}}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_render_deploys
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    deploys:
    - commit: 9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749
      created_at: '2027-01-04T12:00:00.000Z'
      id: dep-3
      state: ready
      status: live
    - commit: 4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012
      created_at: '2027-01-04T11:30:00.000Z'
      id: dep-1
      state: gone
      status: deactivated
  mappings:
    production:
      serviceId: srv-production
    staging:
      serviceId: srv-staging
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
