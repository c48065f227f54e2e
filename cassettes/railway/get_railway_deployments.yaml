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
      "first": 1}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"deployments": {"edges": [{"node": {"id": "d0000007-0000-4000-8000-0000d0000007",
        "projectId": "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "SUCCESS",
        "createdAt": "2027-01-04T11:40:00.000Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": false, "instances":
        [{"status": "RUNNING"}]}}], "pageInfo": {"hasNextPage": true, "endCursor":
        "1"}}, "serviceInstance": {"source": {"repo": "acme/crm", "image": null},
        "activeDeployments": [{"id": "d0000007-0000-4000-8000-0000d0000007", "projectId":
        "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "SUCCESS",
        "createdAt": "2027-01-04T11:40:00.000Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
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
metadata:
  action: get_railway_deployments
  arguments:
    environment: staging
    limit: 1
  clock: '2027-01-04T12:00:00.000Z'
  data:
    deployments:
    - branch: main
      can_roll_back: false
      commit: 4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012
      created_at: '2027-01-04T11:40:00.000Z'
      id: d0000007-0000-4000-8000-0000d0000007
      status: SUCCESS
    next_action: list_railway_deployments
    next_cursor: '1'
    project: acme-crm
    railway_environment: staging
    running: d0000007-0000-4000-8000-0000d0000007
    service: api
    url: https://api-staging.up.railway.app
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
