interactions:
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
    body: '{"clearCache": "do_not_clear"}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.render.com/v1/services/srv-staging/deploys
  response:
    body:
      string: '{"id": "dep-3", "status": "build_in_progress", "commit": {"id": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749"},
        "createdAt": "2027-01-04T12:00:00.000Z", "finishedAt": null}'
    headers:
      content-type:
      - application/json
    status:
      code: 201
      message: Created
metadata:
  action: create_render_deploy
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    deployment_id: dep-3
    status: build_in_progress
  mappings:
    production:
      serviceId: srv-production
    staging:
      serviceId: srv-staging
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
