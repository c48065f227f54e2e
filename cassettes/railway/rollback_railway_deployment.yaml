interactions:
- request:
    body: '{"query": "query Deployments($projectId: String!, $environmentId: String!,
      $serviceId: String!, $first: Int!, $after: String) {\n  deployments(\n    input:
      { projectId: $projectId, environmentId: $environmentId, serviceId: $serviceId
      }\n    first: $first\n    after: $after\n  ) {\n    edges {\n      node {\n        ...Fields\n      }\n    }\n    pageInfo
      {\n      hasNextPage\n      endCursor\n    }\n  }\n  serviceInstance(environmentId:
      $environmentId, serviceId: $serviceId) {\n    source {\n      repo\n      image\n    }\n    activeDeployments
      {\n      ...Fields\n    }\n  }\n}\n\nfragment Fields on Deployment {\n  id\n  projectId\n  environmentId\n  serviceId\n  status\n  createdAt\n  staticUrl\n  url\n  meta\n  canRedeploy\n  canRollback\n  instances
      {\n    status\n  }\n}", "variables": {"projectId": "a0000002-0000-4000-8000-0000a0000002",
      "environmentId": "a0000004-0000-4000-8000-0000a0000004", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
      "first": 20}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"deployments": {"edges": [{"node": {"id": "d000000b-0000-4000-8000-0000d000000b",
        "projectId": "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "SUCCESS",
        "createdAt": "2027-01-04T12:00:00.002Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749",
        "branch": "main"}, "canRedeploy": true, "canRollback": false, "instances":
        [{"status": "RUNNING"}]}}, {"node": {"id": "d000000a-0000-4000-8000-0000d000000a",
        "projectId": "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "REMOVED",
        "createdAt": "2027-01-04T12:00:00.001Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "5107b111d0c4e2a9f83b6d17c05e94a2b8f3d761",
        "branch": "main"}, "canRedeploy": true, "canRollback": false, "instances":
        []}}, {"node": {"id": "d0000009-0000-4000-8000-0000d0000009", "projectId":
        "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "REMOVED",
        "createdAt": "2027-01-04T12:00:00.000Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": true, "instances":
        []}}, {"node": {"id": "d0000007-0000-4000-8000-0000d0000007", "projectId":
        "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "REMOVED",
        "createdAt": "2027-01-04T11:40:00.000Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": true, "instances":
        []}}, {"node": {"id": "d0000003-0000-4000-8000-0000d0000003", "projectId":
        "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "REMOVED",
        "createdAt": "2027-01-04T11:10:00.000Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": true, "instances":
        []}}], "pageInfo": {"hasNextPage": false, "endCursor": "20"}}, "serviceInstance":
        {"source": {"repo": "acme/crm", "image": null}, "activeDeployments": [{"id":
        "d000000b-0000-4000-8000-0000d000000b", "projectId": "a0000002-0000-4000-8000-0000a0000002",
        "environmentId": "a0000004-0000-4000-8000-0000a0000004", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
        "status": "SUCCESS", "createdAt": "2027-01-04T12:00:00.002Z", "staticUrl":
        "api-staging.up.railway.app", "url": null, "meta": {"commitHash": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749",
        "branch": "main"}, "canRedeploy": true, "canRollback": false, "instances":
        [{"status": "RUNNING"}]}]}}}'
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
    body: '{"query": "mutation RollBack($id: String!) {\n  deploymentRollback(id:
      $id)\n}", "variables": {"id": "d0000009-0000-4000-8000-0000d0000009"}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"deploymentRollback": true}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"query": "query Deployments($projectId: String!, $environmentId: String!,
      $serviceId: String!, $first: Int!, $after: String) {\n  deployments(\n    input:
      { projectId: $projectId, environmentId: $environmentId, serviceId: $serviceId
      }\n    first: $first\n    after: $after\n  ) {\n    edges {\n      node {\n        ...Fields\n      }\n    }\n    pageInfo
      {\n      hasNextPage\n      endCursor\n    }\n  }\n  serviceInstance(environmentId:
      $environmentId, serviceId: $serviceId) {\n    source {\n      repo\n      image\n    }\n    activeDeployments
      {\n      ...Fields\n    }\n  }\n}\n\nfragment Fields on Deployment {\n  id\n  projectId\n  environmentId\n  serviceId\n  status\n  createdAt\n  staticUrl\n  url\n  meta\n  canRedeploy\n  canRollback\n  instances
      {\n    status\n  }\n}", "variables": {"projectId": "a0000002-0000-4000-8000-0000a0000002",
      "environmentId": "a0000004-0000-4000-8000-0000a0000004", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
      "first": 20}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"deployments": {"edges": [{"node": {"id": "d000000c-0000-4000-8000-0000d000000c",
        "projectId": "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "SUCCESS",
        "createdAt": "2027-01-04T12:00:00.003Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": false, "instances":
        [{"status": "RUNNING"}]}}, {"node": {"id": "d000000b-0000-4000-8000-0000d000000b",
        "projectId": "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "REMOVED",
        "createdAt": "2027-01-04T12:00:00.002Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "9b72e04d1a5c38f6e2d7a90c4b1f5e83d6a2c749",
        "branch": "main"}, "canRedeploy": true, "canRollback": true, "instances":
        []}}, {"node": {"id": "d000000a-0000-4000-8000-0000d000000a", "projectId":
        "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "REMOVED",
        "createdAt": "2027-01-04T12:00:00.001Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "5107b111d0c4e2a9f83b6d17c05e94a2b8f3d761",
        "branch": "main"}, "canRedeploy": true, "canRollback": false, "instances":
        []}}, {"node": {"id": "d0000009-0000-4000-8000-0000d0000009", "projectId":
        "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "REMOVED",
        "createdAt": "2027-01-04T12:00:00.000Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": true, "instances":
        []}}, {"node": {"id": "d0000007-0000-4000-8000-0000d0000007", "projectId":
        "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "REMOVED",
        "createdAt": "2027-01-04T11:40:00.000Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": true, "instances":
        []}}, {"node": {"id": "d0000003-0000-4000-8000-0000d0000003", "projectId":
        "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "REMOVED",
        "createdAt": "2027-01-04T11:10:00.000Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": true, "instances":
        []}}], "pageInfo": {"hasNextPage": false, "endCursor": "20"}}, "serviceInstance":
        {"source": {"repo": "acme/crm", "image": null}, "activeDeployments": [{"id":
        "d000000c-0000-4000-8000-0000d000000c", "projectId": "a0000002-0000-4000-8000-0000a0000002",
        "environmentId": "a0000004-0000-4000-8000-0000a0000004", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
        "status": "SUCCESS", "createdAt": "2027-01-04T12:00:00.003Z", "staticUrl":
        "api-staging.up.railway.app", "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": false, "instances":
        [{"status": "RUNNING"}]}]}}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: rollback_railway_deployment
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    commit: 4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012
    deployment_id: d000000c-0000-4000-8000-0000d000000c
    project: acme-crm
    railway_environment: staging
    rolled_back_to: d0000009-0000-4000-8000-0000d0000009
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
