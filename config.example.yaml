# yaml-language-server: $schema=config.schema.json
# Copy this to .offlocal/config.yaml, put in your own names, and run `offlocal init`.
# It holds no secret, so commit it. docs/configuration.md describes every key.
projects:
  acme-crm:
    name: Acme CRM
    description: The customer portal and its API.
    environments:
      staging:
        kind: staging
        branch: develop # Previews of other branches are not staging.
        github: {repo: acme/crm}
        vercel: {project: acme-web}
        supabase: {project_ref: stagingrefstagingref} # The 20 letters of https://<ref>.supabase.co.
        stripe: {mode: test}
        railway: # Several resources of one provider are components.
          - {component: api, project_id: your-project-id, service_id: your-api-service-id}
          - {component: worker, project_id: your-project-id, service_id: your-worker-service-id}
      production:
        kind: production
        github: {repo: acme/crm}
        vercel: {project: acme-web}
        supabase:
          project_ref: productionproduction
          account: client-a # Reads SUPABASE_ACCESS_TOKEN__CLIENT_A, and no other token.
        stripe: {mode: live}
    memory:
      - {environment: staging, note: Seed data resets nightly., tags: [db]}

# Each item is PROVIDER.CAPABILITY. The word `provider` matches any provider.
policy:
  require_approval: [vercel.deploy, railway.env_change] # In production.
  block: [supabase.destructive_sql, provider.delete] # Everywhere.
  rules: # Any rule that `offlocal policy add` can add. See docs/policy.md.
    - effect: block
      match: {tool: create_stripe_refund}
      when: facts.amount > 100000 # Minor units, such as cents.
      description: Large refunds go through the finance team.
