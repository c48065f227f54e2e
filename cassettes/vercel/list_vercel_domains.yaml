interactions:
- request:
    body: ''
    headers: {}
    method: GET
    uri: https://api.vercel.com/v9/projects/prj_acmeweb/domains?limit=20&target=preview&teamId=team_acme
  response:
    body:
      string: '{"domains": [{"name": "crm.example.com", "apexName": "example.com",
        "projectId": "prj_acmeweb", "verified": true}, {"name": "staging.example.com",
        "apexName": "example.com", "projectId": "prj_acmeweb", "verified": true, "gitBranch":
        "staging"}], "pagination": {"count": 2, "next": null, "prev": null}}'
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
    uri: https://api.vercel.com/v6/domains/staging.example.com/config?projectIdOrName=prj_acmeweb&teamId=team_acme
  response:
    body:
      string: '{"configuredBy": "CNAME", "misconfigured": false, "acceptedChallenges":
        [], "recommendedCNAME": [{"rank": 1, "value": "cname.vercel-dns.com."}], "recommendedIPv4":
        [{"rank": 1, "value": ["192.0.2.21"]}]}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: list_vercel_domains
  arguments:
    environment: staging
  clock: '2027-01-04T12:00:00.000Z'
  data:
    domains:
    - branch: staging
      dns_misconfigured: false
      name: staging.example.com
      target: preview
      verified: true
    target: preview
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
