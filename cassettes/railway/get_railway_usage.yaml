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
    body: '{"query": "query Usage($projectId: String!, $environmentId: String!, $serviceId:
      String!, $since: DateTime!, $sampleSeconds: Int!) {\n  metrics(\n    projectId:
      $projectId\n    environmentId: $environmentId\n    serviceId: $serviceId\n    startDate:
      $since\n    sampleRateSeconds: $sampleSeconds\n    measurements: [MEMORY_USAGE_GB,
      MEMORY_LIMIT_GB, CPU_USAGE, CPU_LIMIT]\n  ) {\n    measurement\n    values {\n      ts\n      value\n    }\n  }\n  environment(id:
      $environmentId, projectId: $projectId) {\n    volumeInstances(first: 500) {\n      edges
      {\n        node {\n          serviceId\n          mountPath\n          sizeMB\n          currentSizeMB\n          state\n          deletedAt\n        }\n      }\n    }\n  }\n}",
      "variables": {"projectId": "a0000002-0000-4000-8000-0000a0000002", "environmentId":
      "a0000004-0000-4000-8000-0000a0000004", "serviceId": "a0000005-0000-4000-8000-0000a0000005",
      "since": "2027-01-04T11:00:00.000Z", "sampleSeconds": 60}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"metrics": [{"measurement": "MEMORY_USAGE_GB", "values":
        [{"ts": 1799060400, "value": 0.25}, {"ts": 1799060460, "value": 0.25}, {"ts":
        1799060520, "value": 0.25}, {"ts": 1799060580, "value": 0.25}, {"ts": 1799060640,
        "value": 0.25}, {"ts": 1799060700, "value": 0.25}, {"ts": 1799060760, "value":
        0.25}, {"ts": 1799060820, "value": 0.25}, {"ts": 1799060880, "value": 0.25},
        {"ts": 1799060940, "value": 0.25}, {"ts": 1799061000, "value": 0.25}, {"ts":
        1799061060, "value": 0.25}, {"ts": 1799061120, "value": 0.25}, {"ts": 1799061180,
        "value": 0.25}, {"ts": 1799061240, "value": 0.25}, {"ts": 1799061300, "value":
        0.25}, {"ts": 1799061360, "value": 0.25}, {"ts": 1799061420, "value": 0.25},
        {"ts": 1799061480, "value": 0.25}, {"ts": 1799061540, "value": 0.25}, {"ts":
        1799061600, "value": 0.25}, {"ts": 1799061660, "value": 0.25}, {"ts": 1799061720,
        "value": 0.25}, {"ts": 1799061780, "value": 0.25}, {"ts": 1799061840, "value":
        0.25}, {"ts": 1799061900, "value": 0.25}, {"ts": 1799061960, "value": 0.25},
        {"ts": 1799062020, "value": 0.25}, {"ts": 1799062080, "value": 0.25}, {"ts":
        1799062140, "value": 0.25}, {"ts": 1799062200, "value": 0.25}, {"ts": 1799062260,
        "value": 0.25}, {"ts": 1799062320, "value": 0.25}, {"ts": 1799062380, "value":
        0.25}, {"ts": 1799062440, "value": 0.25}, {"ts": 1799062500, "value": 0.25},
        {"ts": 1799062560, "value": 0.25}, {"ts": 1799062620, "value": 0.25}, {"ts":
        1799062680, "value": 0.25}, {"ts": 1799062740, "value": 0.25}, {"ts": 1799062800,
        "value": 0.25}, {"ts": 1799062860, "value": 0.25}, {"ts": 1799062920, "value":
        0.25}, {"ts": 1799062980, "value": 0.25}, {"ts": 1799063040, "value": 0.25},
        {"ts": 1799063100, "value": 0.25}, {"ts": 1799063160, "value": 0.25}, {"ts":
        1799063220, "value": 0.25}, {"ts": 1799063280, "value": 0.25}, {"ts": 1799063340,
        "value": 0.25}, {"ts": 1799063400, "value": 0.25}, {"ts": 1799063460, "value":
        0.25}, {"ts": 1799063520, "value": 0.25}, {"ts": 1799063580, "value": 0.25},
        {"ts": 1799063640, "value": 0.25}, {"ts": 1799063700, "value": 0.25}, {"ts":
        1799063760, "value": 0.25}, {"ts": 1799063820, "value": 0.25}, {"ts": 1799063880,
        "value": 0.25}, {"ts": 1799063940, "value": 0.25}, {"ts": 1799064000, "value":
        0.25}]}, {"measurement": "MEMORY_LIMIT_GB", "values": [{"ts": 1799060400,
        "value": 1.0}, {"ts": 1799060460, "value": 1.0}, {"ts": 1799060520, "value":
        1.0}, {"ts": 1799060580, "value": 1.0}, {"ts": 1799060640, "value": 1.0},
        {"ts": 1799060700, "value": 1.0}, {"ts": 1799060760, "value": 1.0}, {"ts":
        1799060820, "value": 1.0}, {"ts": 1799060880, "value": 1.0}, {"ts": 1799060940,
        "value": 1.0}, {"ts": 1799061000, "value": 1.0}, {"ts": 1799061060, "value":
        1.0}, {"ts": 1799061120, "value": 1.0}, {"ts": 1799061180, "value": 1.0},
        {"ts": 1799061240, "value": 1.0}, {"ts": 1799061300, "value": 1.0}, {"ts":
        1799061360, "value": 1.0}, {"ts": 1799061420, "value": 1.0}, {"ts": 1799061480,
        "value": 1.0}, {"ts": 1799061540, "value": 1.0}, {"ts": 1799061600, "value":
        1.0}, {"ts": 1799061660, "value": 1.0}, {"ts": 1799061720, "value": 1.0},
        {"ts": 1799061780, "value": 1.0}, {"ts": 1799061840, "value": 1.0}, {"ts":
        1799061900, "value": 1.0}, {"ts": 1799061960, "value": 1.0}, {"ts": 1799062020,
        "value": 1.0}, {"ts": 1799062080, "value": 1.0}, {"ts": 1799062140, "value":
        1.0}, {"ts": 1799062200, "value": 1.0}, {"ts": 1799062260, "value": 1.0},
        {"ts": 1799062320, "value": 1.0}, {"ts": 1799062380, "value": 1.0}, {"ts":
        1799062440, "value": 1.0}, {"ts": 1799062500, "value": 1.0}, {"ts": 1799062560,
        "value": 1.0}, {"ts": 1799062620, "value": 1.0}, {"ts": 1799062680, "value":
        1.0}, {"ts": 1799062740, "value": 1.0}, {"ts": 1799062800, "value": 1.0},
        {"ts": 1799062860, "value": 1.0}, {"ts": 1799062920, "value": 1.0}, {"ts":
        1799062980, "value": 1.0}, {"ts": 1799063040, "value": 1.0}, {"ts": 1799063100,
        "value": 1.0}, {"ts": 1799063160, "value": 1.0}, {"ts": 1799063220, "value":
        1.0}, {"ts": 1799063280, "value": 1.0}, {"ts": 1799063340, "value": 1.0},
        {"ts": 1799063400, "value": 1.0}, {"ts": 1799063460, "value": 1.0}, {"ts":
        1799063520, "value": 1.0}, {"ts": 1799063580, "value": 1.0}, {"ts": 1799063640,
        "value": 1.0}, {"ts": 1799063700, "value": 1.0}, {"ts": 1799063760, "value":
        1.0}, {"ts": 1799063820, "value": 1.0}, {"ts": 1799063880, "value": 1.0},
        {"ts": 1799063940, "value": 1.0}, {"ts": 1799064000, "value": 1.0}]}, {"measurement":
        "CPU_USAGE", "values": [{"ts": 1799060400, "value": 0.1}, {"ts": 1799060460,
        "value": 0.1}, {"ts": 1799060520, "value": 0.1}, {"ts": 1799060580, "value":
        0.1}, {"ts": 1799060640, "value": 0.1}, {"ts": 1799060700, "value": 0.1},
        {"ts": 1799060760, "value": 0.1}, {"ts": 1799060820, "value": 0.1}, {"ts":
        1799060880, "value": 0.1}, {"ts": 1799060940, "value": 0.1}, {"ts": 1799061000,
        "value": 0.1}, {"ts": 1799061060, "value": 0.1}, {"ts": 1799061120, "value":
        0.1}, {"ts": 1799061180, "value": 0.1}, {"ts": 1799061240, "value": 0.1},
        {"ts": 1799061300, "value": 0.1}, {"ts": 1799061360, "value": 0.1}, {"ts":
        1799061420, "value": 0.1}, {"ts": 1799061480, "value": 0.1}, {"ts": 1799061540,
        "value": 0.1}, {"ts": 1799061600, "value": 0.1}, {"ts": 1799061660, "value":
        0.1}, {"ts": 1799061720, "value": 0.1}, {"ts": 1799061780, "value": 0.1},
        {"ts": 1799061840, "value": 0.1}, {"ts": 1799061900, "value": 0.1}, {"ts":
        1799061960, "value": 0.1}, {"ts": 1799062020, "value": 0.1}, {"ts": 1799062080,
        "value": 0.1}, {"ts": 1799062140, "value": 0.1}, {"ts": 1799062200, "value":
        0.1}, {"ts": 1799062260, "value": 0.1}, {"ts": 1799062320, "value": 0.1},
        {"ts": 1799062380, "value": 0.1}, {"ts": 1799062440, "value": 0.1}, {"ts":
        1799062500, "value": 0.1}, {"ts": 1799062560, "value": 0.1}, {"ts": 1799062620,
        "value": 0.1}, {"ts": 1799062680, "value": 0.1}, {"ts": 1799062740, "value":
        0.1}, {"ts": 1799062800, "value": 0.1}, {"ts": 1799062860, "value": 0.1},
        {"ts": 1799062920, "value": 0.1}, {"ts": 1799062980, "value": 0.1}, {"ts":
        1799063040, "value": 0.1}, {"ts": 1799063100, "value": 0.1}, {"ts": 1799063160,
        "value": 0.1}, {"ts": 1799063220, "value": 0.1}, {"ts": 1799063280, "value":
        0.1}, {"ts": 1799063340, "value": 0.1}, {"ts": 1799063400, "value": 0.1},
        {"ts": 1799063460, "value": 0.1}, {"ts": 1799063520, "value": 0.1}, {"ts":
        1799063580, "value": 0.1}, {"ts": 1799063640, "value": 0.1}, {"ts": 1799063700,
        "value": 0.1}, {"ts": 1799063760, "value": 0.1}, {"ts": 1799063820, "value":
        0.1}, {"ts": 1799063880, "value": 0.1}, {"ts": 1799063940, "value": 0.1},
        {"ts": 1799064000, "value": 0.1}]}, {"measurement": "CPU_LIMIT", "values":
        [{"ts": 1799060400, "value": 2.0}, {"ts": 1799060460, "value": 2.0}, {"ts":
        1799060520, "value": 2.0}, {"ts": 1799060580, "value": 2.0}, {"ts": 1799060640,
        "value": 2.0}, {"ts": 1799060700, "value": 2.0}, {"ts": 1799060760, "value":
        2.0}, {"ts": 1799060820, "value": 2.0}, {"ts": 1799060880, "value": 2.0},
        {"ts": 1799060940, "value": 2.0}, {"ts": 1799061000, "value": 2.0}, {"ts":
        1799061060, "value": 2.0}, {"ts": 1799061120, "value": 2.0}, {"ts": 1799061180,
        "value": 2.0}, {"ts": 1799061240, "value": 2.0}, {"ts": 1799061300, "value":
        2.0}, {"ts": 1799061360, "value": 2.0}, {"ts": 1799061420, "value": 2.0},
        {"ts": 1799061480, "value": 2.0}, {"ts": 1799061540, "value": 2.0}, {"ts":
        1799061600, "value": 2.0}, {"ts": 1799061660, "value": 2.0}, {"ts": 1799061720,
        "value": 2.0}, {"ts": 1799061780, "value": 2.0}, {"ts": 1799061840, "value":
        2.0}, {"ts": 1799061900, "value": 2.0}, {"ts": 1799061960, "value": 2.0},
        {"ts": 1799062020, "value": 2.0}, {"ts": 1799062080, "value": 2.0}, {"ts":
        1799062140, "value": 2.0}, {"ts": 1799062200, "value": 2.0}, {"ts": 1799062260,
        "value": 2.0}, {"ts": 1799062320, "value": 2.0}, {"ts": 1799062380, "value":
        2.0}, {"ts": 1799062440, "value": 2.0}, {"ts": 1799062500, "value": 2.0},
        {"ts": 1799062560, "value": 2.0}, {"ts": 1799062620, "value": 2.0}, {"ts":
        1799062680, "value": 2.0}, {"ts": 1799062740, "value": 2.0}, {"ts": 1799062800,
        "value": 2.0}, {"ts": 1799062860, "value": 2.0}, {"ts": 1799062920, "value":
        2.0}, {"ts": 1799062980, "value": 2.0}, {"ts": 1799063040, "value": 2.0},
        {"ts": 1799063100, "value": 2.0}, {"ts": 1799063160, "value": 2.0}, {"ts":
        1799063220, "value": 2.0}, {"ts": 1799063280, "value": 2.0}, {"ts": 1799063340,
        "value": 2.0}, {"ts": 1799063400, "value": 2.0}, {"ts": 1799063460, "value":
        2.0}, {"ts": 1799063520, "value": 2.0}, {"ts": 1799063580, "value": 2.0},
        {"ts": 1799063640, "value": 2.0}, {"ts": 1799063700, "value": 2.0}, {"ts":
        1799063760, "value": 2.0}, {"ts": 1799063820, "value": 2.0}, {"ts": 1799063880,
        "value": 2.0}, {"ts": 1799063940, "value": 2.0}, {"ts": 1799064000, "value":
        2.0}]}], "environment": {"volumeInstances": {"edges": []}}}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_railway_usage
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    cpu_cores:
      latest: 0.1
      latest_at: '2027-01-04T12:00:00.000Z'
      limit: 2.0
      peak: 0.1
      peak_at: '2027-01-04T11:00:00.000Z'
    memory_gb:
      latest: 0.25
      latest_at: '2027-01-04T12:00:00.000Z'
      limit: 1.0
      peak: 0.25
      peak_at: '2027-01-04T11:00:00.000Z'
    project: acme-crm
    railway_environment: staging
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
