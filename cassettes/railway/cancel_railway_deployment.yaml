interactions:
- request:
    body: '{"query": "query Deployment($id: String!) {\n  deployment(id: $id) {\n    ...Fields\n  }\n}\n\nfragment
      Fields on Deployment {\n  id\n  projectId\n  environmentId\n  serviceId\n  status\n  createdAt\n  staticUrl\n  url\n  meta\n  canRedeploy\n  canRollback\n  instances
      {\n    status\n  }\n}", "variables": {"id": "d000000a-0000-4000-8000-0000d000000a"}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"deployment": {"id": "d000000a-0000-4000-8000-0000d000000a",
        "projectId": "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "BUILDING",
        "createdAt": "2027-01-04T12:00:00.001Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "5107b111d0c4e2a9f83b6d17c05e94a2b8f3d761",
        "branch": "main"}, "canRedeploy": true, "canRollback": false, "instances":
        []}}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"query": "query Project($id: String!) {\n  project(id: $id) {\n    id\n    name\n    isPublic\n    primaryEnvironmentId\n    deletedAt\n    environments
      {\n      edges {\n        node {\n          id\n          name\n          isEphemeral\n          deletedAt\n        }\n      }\n    }\n    services
      {\n      edges {\n        node {\n          id\n          name\n          deletedAt\n        }\n      }\n    }\n  }\n}",
      "variables": {"id": "a0000002-0000-4000-8000-0000a0000002"}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"project": {"id": "a0000002-0000-4000-8000-0000a0000002",
        "name": "acme-crm", "isPublic": false, "primaryEnvironmentId": "a0000003-0000-4000-8000-0000a0000003",
        "deletedAt": null, "environments": {"edges": [{"node": {"id": "a0000003-0000-4000-8000-0000a0000003",
        "name": "production", "isEphemeral": false, "deletedAt": null}}, {"node":
        {"id": "a0000004-0000-4000-8000-0000a0000004", "name": "staging", "isEphemeral":
        false, "deletedAt": null}}]}, "services": {"edges": [{"node": {"id": "a0000005-0000-4000-8000-0000a0000005",
        "name": "api", "deletedAt": null}}, {"node": {"id": "a0000006-0000-4000-8000-0000a0000006",
        "name": "worker", "deletedAt": null}}]}}}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"query": "mutation Cancel($id: String!) {\n  deploymentCancel(id: $id)\n}",
      "variables": {"id": "d000000a-0000-4000-8000-0000d000000a"}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"deploymentCancel": true}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: cancel_railway_deployment
  arguments:
    deployment_id: d000000a-0000-4000-8000-0000d000000a
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    cancelled: d000000a-0000-4000-8000-0000d000000a
    project: acme-crm
    railway_environment: staging
    service: api
  mappings:
    production:
      environmentId: a0000003-0000-4000-8000-0000a0000003
      projectId: a0000002-0000-4000-8000-0000a0000002
      serviceId: a0000005-0000-4000-8000-0000a0000005
    staging:
      environmentId: a0000004-0000-4000-8000-0000a0000004
      projectId: a0000002-0000-4000-8000-0000a0000002
      serviceId: a0000005-0000-4000-8000-0000a0000005
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
