interactions:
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
    body: '{"query": "query VariableNames($projectId: String!, $environmentId: String!,
      $serviceId: String!, $after: String) {\n  environment(id: $environmentId, projectId:
      $projectId) {\n    variables(first: 500, after: $after) {\n      edges {\n        node
      {\n          name\n          serviceId\n          isSealed\n          createdAt\n          updatedAt\n        }\n      }\n      pageInfo
      {\n        hasNextPage\n        endCursor\n      }\n    }\n  }\n  serviceInstance(environmentId:
      $environmentId, serviceId: $serviceId) {\n    id\n  }\n}", "variables": {"projectId":
      "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
      "serviceId": "a0000005-0000-4000-8000-0000a0000005"}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"environment": {"variables": {"edges": [{"node": {"name":
        "NODE_ENV", "serviceId": "a0000005-0000-4000-8000-0000a0000005", "isSealed":
        false, "createdAt": "2026-12-05T12:00:00.000Z", "updatedAt": "2026-12-05T12:00:00.000Z"}},
        {"node": {"name": "QUEUE_NAME", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
        "isSealed": false, "createdAt": "2026-12-05T12:00:00.000Z", "updatedAt": "2026-12-05T12:00:00.000Z"}},
        {"node": {"name": "GREETING", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
        "isSealed": false, "createdAt": "2027-01-04T12:00:00.000Z", "updatedAt": "2027-01-04T12:00:00.000Z"}},
        {"node": {"name": "NODE_ENV", "serviceId": "a0000006-0000-4000-8000-0000a0000006",
        "isSealed": false, "createdAt": "2026-12-05T12:00:00.000Z", "updatedAt": "2026-12-05T12:00:00.000Z"}},
        {"node": {"name": "QUEUE_NAME", "serviceId": "a0000006-0000-4000-8000-0000a0000006",
        "isSealed": false, "createdAt": "2026-12-05T12:00:00.000Z", "updatedAt": "2026-12-05T12:00:00.000Z"}}],
        "pageInfo": {"hasNextPage": false, "endCursor": "500"}}}, "serviceInstance":
        {"id": "a0000004-0000-4000-8000-0000a0000004.a0000005-0000-4000-8000-0000a0000005"}}}'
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
    body: '{"query": "query VariableNames($projectId: String!, $environmentId: String!,
      $serviceId: String!, $after: String) {\n  environment(id: $environmentId, projectId:
      $projectId) {\n    variables(first: 500, after: $after) {\n      edges {\n        node
      {\n          name\n          serviceId\n          isSealed\n          createdAt\n          updatedAt\n        }\n      }\n      pageInfo
      {\n        hasNextPage\n        endCursor\n      }\n    }\n  }\n  serviceInstance(environmentId:
      $environmentId, serviceId: $serviceId) {\n    id\n  }\n}", "variables": {"projectId":
      "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000004-0000-4000-8000-0000a0000004",
      "serviceId": "a0000005-0000-4000-8000-0000a0000005"}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"environment": {"variables": {"edges": [{"node": {"name":
        "NODE_ENV", "serviceId": "a0000005-0000-4000-8000-0000a0000005", "isSealed":
        false, "createdAt": "2026-12-05T12:00:00.000Z", "updatedAt": "2026-12-05T12:00:00.000Z"}},
        {"node": {"name": "QUEUE_NAME", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
        "isSealed": false, "createdAt": "2026-12-05T12:00:00.000Z", "updatedAt": "2026-12-05T12:00:00.000Z"}},
        {"node": {"name": "GREETING", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
        "isSealed": false, "createdAt": "2027-01-04T12:00:00.000Z", "updatedAt": "2027-01-04T12:00:00.000Z"}},
        {"node": {"name": "NODE_ENV", "serviceId": "a0000006-0000-4000-8000-0000a0000006",
        "isSealed": false, "createdAt": "2026-12-05T12:00:00.000Z", "updatedAt": "2026-12-05T12:00:00.000Z"}},
        {"node": {"name": "QUEUE_NAME", "serviceId": "a0000006-0000-4000-8000-0000a0000006",
        "isSealed": false, "createdAt": "2026-12-05T12:00:00.000Z", "updatedAt": "2026-12-05T12:00:00.000Z"}}],
        "pageInfo": {"hasNextPage": false, "endCursor": "500"}}}, "serviceInstance":
        {"id": "a0000004-0000-4000-8000-0000a0000004.a0000005-0000-4000-8000-0000a0000005"}}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"query": "mutation DeleteVariable($input: VariableDeleteInput!) {\n  variableDelete(input:
      $input)\n}", "variables": {"input": {"projectId": "a0000002-0000-4000-8000-0000a0000002",
      "environmentId": "a0000004-0000-4000-8000-0000a0000004", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
      "name": "GREETING"}}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"variableDelete": true}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: delete_railway_env_var
  arguments:
    environment: staging
    key: GREETING
  clock: '2027-01-04T12:00:00.000Z'
  data:
    deleted: GREETING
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
