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
      string: '{"data": {"deployments": {"edges": [{"node": {"id": "d0000007-0000-4000-8000-0000d0000007",
        "projectId": "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "SUCCESS",
        "createdAt": "2027-01-04T11:40:00.000Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": false, "instances":
        [{"status": "RUNNING"}]}}, {"node": {"id": "d0000003-0000-4000-8000-0000d0000003",
        "projectId": "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
        "serviceId": "a0000005-0000-4000-8000-0000a0000005", "status": "REMOVED",
        "createdAt": "2027-01-04T11:10:00.000Z", "staticUrl": "api-staging.up.railway.app",
        "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "branch": "main"}, "canRedeploy": true, "canRollback": true, "instances":
        []}}], "pageInfo": {"hasNextPage": false, "endCursor": "20"}}, "serviceInstance":
        {"source": {"repo": "acme/crm", "image": null}, "activeDeployments": [{"id":
        "d0000007-0000-4000-8000-0000d0000007", "projectId": "a0000002-0000-4000-8000-0000a0000002",
        "environmentId": "a0000004-0000-4000-8000-0000a0000004", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
        "status": "SUCCESS", "createdAt": "2027-01-04T11:40:00.000Z", "staticUrl":
        "api-staging.up.railway.app", "url": null, "meta": {"commitHash": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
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
    body: '{"query": "query Traffic($environmentId: String!, $serviceId: String!,
      $olderStart: DateTime!, $recentStart: DateTime!, $end: DateTime!, $includesOlder:
      Boolean!, $deploymentId: String!, $since: String!, $anchor: String!, $includesFailures:
      Boolean!) {\n  recent: httpMetricsGroupedByStatus(\n    environmentId: $environmentId\n    serviceId:
      $serviceId\n    startDate: $recentStart\n    endDate: $end\n    stepSeconds:
      60\n  ) {\n    statusCode\n    samples {\n      ts\n      value\n    }\n  }\n  older:
      httpMetricsGroupedByStatus(\n    environmentId: $environmentId\n    serviceId:
      $serviceId\n    startDate: $olderStart\n    endDate: $recentStart\n    stepSeconds:
      900\n  ) @include(if: $includesOlder) {\n    statusCode\n    samples {\n      ts\n      value\n    }\n  }\n  serverErrors:
      httpLogs(\n    deploymentId: $deploymentId\n    filter: \"@httpStatus:500..599\"\n    beforeLimit:
      300\n    beforeDate: $since\n    anchorDate: $anchor\n    afterDate: $anchor\n    afterLimit:
      0\n  ) @include(if: $includesFailures) {\n    ...Request\n  }\n  clientErrors:
      httpLogs(\n    deploymentId: $deploymentId\n    filter: \"@httpStatus:400..499\"\n    beforeLimit:
      300\n    beforeDate: $since\n    anchorDate: $anchor\n    afterDate: $anchor\n    afterLimit:
      0\n  ) @include(if: $includesFailures) {\n    ...Request\n  }\n}\n\nfragment
      Request on HttpLog {\n  timestamp\n  method\n  path\n  httpStatus\n  responseDetails\n}",
      "variables": {"environmentId": "a0000004-0000-4000-8000-0000a0000004", "serviceId":
      "a0000005-0000-4000-8000-0000a0000005", "olderStart": "2027-01-04T11:00:00.000Z",
      "recentStart": "2027-01-04T11:00:00.000Z", "end": "2027-01-04T12:00:00.000Z",
      "includesOlder": false, "deploymentId": "d0000007-0000-4000-8000-0000d0000007",
      "since": "2027-01-04T11:00:00.000Z", "anchor": "2027-01-04T12:00:00.000Z", "includesFailures":
      true}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"recent": [{"statusCode": 200, "samples": [{"ts": 1799061000,
        "value": 1}, {"ts": 1799062800, "value": 1}]}], "serverErrors": [], "clientErrors":
        []}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_railway_request_counts
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    project: acme-crm
    railway_environment: staging
    recent_failures: []
    requests_by_status:
      '200': 2
    service: api
    since: '2027-01-04T11:00:00.000Z'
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
