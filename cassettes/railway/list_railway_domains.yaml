interactions:
- request:
    body: '{"query": "query Domains($projectId: String!, $environmentId: String!,
      $serviceId: String!) {\n  domains(\n    projectId: $projectId\n    environmentId:
      $environmentId\n    serviceId: $serviceId\n  ) {\n    serviceDomains {\n      domain\n      targetPort\n    }\n    customDomains
      {\n      domain\n      targetPort\n      status {\n        verified\n        certificateStatus\n        certificateErrorMessage\n        dnsRecords
      {\n          fqdn\n          recordType\n          requiredValue\n          currentValue\n          status\n          purpose\n        }\n        cdnProvider\n        certificates
      {\n          expiresAt\n        }\n      }\n    }\n  }\n}", "variables": {"projectId":
      "a0000002-0000-4000-8000-0000a0000002", "environmentId": "a0000003-0000-4000-8000-0000a0000003",
      "serviceId": "a0000005-0000-4000-8000-0000a0000005"}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: https://backboard.railway.com/graphql/v2
  response:
    body:
      string: '{"data": {"domains": {"serviceDomains": [{"domain": "api-production.up.railway.app",
        "targetPort": null}], "customDomains": [{"domain": "api.example.com", "targetPort":
        8080, "status": {"verified": true, "certificateStatus": "CERTIFICATE_STATUS_TYPE_VALID",
        "certificateErrorMessage": null, "dnsRecords": [{"fqdn": "api.example.com",
        "recordType": "DNS_RECORD_TYPE_CNAME", "requiredValue": "k3x9q2ab.up.railway.app",
        "currentValue": "k3x9q2ab.up.railway.app", "status": "DNS_RECORD_STATUS_PROPAGATED",
        "purpose": "DNS_RECORD_PURPOSE_TRAFFIC_ROUTE"}], "cdnProvider": null, "certificates":
        [{"expiresAt": "2027-03-05T12:00:00.000Z"}]}}]}}}'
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
  action: list_railway_domains
  arguments:
    environment: production
  clock: '2027-01-04T12:00:00.000Z'
  data:
    domains:
    - domain: api-production.up.railway.app
    - certificate_expires_at: '2027-03-05T12:00:00.000Z'
      certificate_status: VALID
      domain: api.example.com
      port: 8080
      verified: true
    project: acme-crm
    railway_environment: production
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
