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
    body: ''
    headers: {}
    method: GET
    uri: https://api.vercel.com/v3/deployments/dpl_2/events?limit=-1&teamId=team_acme
  response:
    body:
      string: '[{"id": "dpl_2-0", "serial": "dpl_2-0", "created": 1798974000000, "date":
        1798974000000, "type": "command", "text": "npm run build", "deploymentId":
        "dpl_2", "info": {"type": "build", "name": "bld_1"}}, {"id": "dpl_2-1", "serial":
        "dpl_2-1", "created": 1798974000001, "date": 1798974000001, "type": "stdout",
        "text": "Creating an optimized production build", "deploymentId": "dpl_2",
        "info": {"type": "build", "name": "bld_1"}}, {"id": "dpl_2-2", "serial": "dpl_2-2",
        "created": 1798974000002, "date": 1798974000002, "type": "stdout", "text":
        "Build completed", "deploymentId": "dpl_2", "info": {"type": "build", "name":
        "bld_1"}}]'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: '{"event": "vercel.log", "select": ["deploymentId", "level", "message",
      "requestMethod", "requestPath", "truncated"], "filter": "(deploymentId:(\"dpl_2\"))",
      "scope": {"ownerId": "team_acme", "projectIds": ["prj_acmeweb"]}, "order": "desc",
      "timeRange": {"start": "2027-01-04T11:30:00.000Z", "end": "2027-01-04T12:00:00.000Z"},
      "limit": 1000}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://api.vercel.com/v1/observability/events?teamId=team_acme
  response:
    body:
      string: '{"events": [{"timestamp": 1799063400000, "deploymentId": "dpl_2", "level":
        "info", "message": "Listed 20 contacts", "requestMethod": "GET", "requestPath":
        "/api/contacts", "truncated": false}], "pagination": {"hasMore": false, "nextCursor":
        null}}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: get_vercel_logs
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    audit_written: true
    limitation: Runtime logs cover the last 30 minutes. Pass since for more.
    logs:
    - level: info
      message: npm run build
      timestamp: '2027-01-03T11:00:00.000Z'
    - level: info
      message: Creating an optimized production build
      timestamp: '2027-01-03T11:00:00.001Z'
    - level: info
      message: Build completed
      timestamp: '2027-01-03T11:00:00.002Z'
    - level: info
      message: GET /api/contacts Listed 20 contacts
      timestamp: '2027-01-04T11:50:00.000Z'
    resource:
      branch: staging
      deployment_id: dpl_2
      deployment_status: READY
      deployment_url: https://acme-web-2.example.com
      project: acme-web
      target: preview
    time_range:
      since: null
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
