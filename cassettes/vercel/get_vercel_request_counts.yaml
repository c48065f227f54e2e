interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.vercel.com/v7/deployments?projectId=prj_acmeweb&limit=100&teamId=team_acme
  response:
    body:
      string: '{"deployments": [{"id": "dpl_3", "name": "acme-web", "projectId": "prj_acmeweb",
        "ownerId": "team_acme", "team": {"id": "team_acme", "name": "Acme", "slug":
        "acme"}, "url": "acme-web-3.example.com", "type": "LAMBDAS", "creator": {"uid":
        "user_1"}, "createdAt": 1798977600000, "meta": {"githubCommitRef": "main",
        "githubCommitSha": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012", "githubCommitMessage":
        "Add the contact list"}, "target": "production", "inspectorUrl": "https://vercel.com/acme/acme-web/3",
        "readyState": "READY", "readySubstate": "PROMOTED", "aliasAssigned": true,
        "uid": "dpl_3", "created": 1798977600000, "state": "READY"}, {"id": "dpl_2",
        "name": "acme-web", "projectId": "prj_acmeweb", "ownerId": "team_acme", "team":
        {"id": "team_acme", "name": "Acme", "slug": "acme"}, "url": "acme-web-2.example.com",
        "type": "LAMBDAS", "creator": {"uid": "user_1"}, "createdAt": 1798974000000,
        "meta": {"githubCommitRef": "staging", "githubCommitSha": "4f1c9a27be03d85e6a7c21f90b3d4e8a5c6f7012",
        "githubCommitMessage": "Add the contact list"}, "target": null, "inspectorUrl":
        "https://vercel.com/acme/acme-web/2", "readyState": "READY", "aliasAssigned":
        true, "uid": "dpl_2", "created": 1798974000000, "state": "READY"}, {"id":
        "dpl_1", "name": "acme-web", "projectId": "prj_acmeweb", "ownerId": "team_acme",
        "team": {"id": "team_acme", "name": "Acme", "slug": "acme"}, "url": "acme-web-1.example.com",
        "type": "LAMBDAS", "creator": {"uid": "user_1"}, "createdAt": 1798884000000,
        "meta": {"githubCommitRef": "main", "githubCommitSha": "1d6e83b5f27a04c9e8b1d3a6c50f7e92b4a8d061",
        "githubCommitMessage": "Start the app"}, "target": "production", "inspectorUrl":
        "https://vercel.com/acme/acme-web/1", "readyState": "READY", "readySubstate":
        "PROMOTED", "aliasAssigned": true, "uid": "dpl_1", "created": 1798884000000,
        "state": "READY"}], "pagination": {"count": 3, "next": null, "prev": null}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"scope": {"ownerId": "team_acme", "projectIds": ["prj_acmeweb"]}, "timeRange":
      {"start": "2027-01-04T11:00:00.000Z", "end": "2027-01-04T12:00:00.000Z"}, "metrics":
      {"requests": {"metric": "vercel.cdn_request.count", "aggregation": "count"}},
      "filter": "deploymentId:(\"dpl_2\")", "groupBy": ["httpStatus"], "bucketSeconds":
      60}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.vercel.com/v1/observability/metrics?teamId=team_acme
  response:
    body:
      string: '{"series": [{"timestamp": "2027-01-04T11:00:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:01:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:02:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:03:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:04:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:05:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:06:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:07:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:08:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:09:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:10:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:11:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:12:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:13:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:14:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:15:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:16:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:17:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:18:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:19:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:20:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:21:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:22:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:23:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:24:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:25:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:26:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:27:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:28:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:29:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:30:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:31:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:32:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:33:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:34:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:35:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:36:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:37:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:38:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:39:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:40:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:41:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:42:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:43:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:44:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:45:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:46:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:47:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:48:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:49:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:50:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 1}}, {"timestamp": "2027-01-04T11:51:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:52:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:53:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:54:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:55:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:56:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}, {"timestamp": "2027-01-04T11:57:00.000Z", "dimensions":
        {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp": "2027-01-04T11:58:00.000Z",
        "dimensions": {"httpStatus": "200"}, "values": {"requests": 0}}, {"timestamp":
        "2027-01-04T11:59:00.000Z", "dimensions": {"httpStatus": "200"}, "values":
        {"requests": 0}}], "summary": [{"dimensions": {"httpStatus": "200"}, "values":
        {"requests": 1}}], "queryId": "query_1", "meta": {"outputs": {"requests":
        {"kind": "metric", "metric": "vercel.cdn_request.count", "aggregation": "count",
        "unit": "count", "source": {"event": "vercel.proxy_response", "kind": "raw"}}},
        "sources": [{"event": "vercel.proxy_response", "kind": "raw", "statistics":
        {"elapsedMs": 0, "databaseElapsedMs": 0, "rowsRead": 0, "bytesRead": 0}}],
        "statistics": {"elapsedMs": 0, "databaseElapsedMs": 0, "rowsRead": 0, "bytesRead":
        0}}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"event": "vercel.proxy_response", "select": ["httpStatus", "requestMethod",
      "requestPath"], "filter": "(deploymentId:(\"dpl_2\")) AND (httpStatus >= 500)
      AND (NOT pathType:\"background_func\")", "scope": {"ownerId": "team_acme", "projectIds":
      ["prj_acmeweb"]}, "order": "desc", "timeRange": {"start": "2027-01-04T11:00:00.000Z",
      "end": "2027-01-04T12:00:00.000Z"}, "limit": 300}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.vercel.com/v1/observability/events?teamId=team_acme
  response:
    body:
      string: '{"events": [], "pagination": {"hasMore": false, "nextCursor": null}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"event": "vercel.proxy_response", "select": ["httpStatus", "requestMethod",
      "requestPath"], "filter": "(deploymentId:(\"dpl_2\")) AND (httpStatus >= 400
      AND httpStatus < 500) AND (NOT pathType:\"background_func\")", "scope": {"ownerId":
      "team_acme", "projectIds": ["prj_acmeweb"]}, "order": "desc", "timeRange": {"start":
      "2027-01-04T11:00:00.000Z", "end": "2027-01-04T12:00:00.000Z"}, "limit": 300}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.vercel.com/v1/observability/events?teamId=team_acme
  response:
    body:
      string: '{"events": [], "pagination": {"hasMore": false, "nextCursor": null}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_vercel_request_counts
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    recent_failures: []
    requests_by_status:
      '200': 1
    since: '2027-01-04T11:00:00.000Z'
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
