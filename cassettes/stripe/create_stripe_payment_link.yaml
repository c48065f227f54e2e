interactions:
- request:
    body: ''
    headers:
      stripe-version:
      - 2026-12-16.endive
    method: GET
    uri: https://api.stripe.com/v1/prices?limit=100&expand[0]=data.product&expand[1]=data.tiers
  response:
    body:
      string: '{"object": "list", "url": "/v1/prices", "data": [{"id": "price_test0003",
        "object": "price", "created": 1767225603, "livemode": false, "metadata": {},
        "product": {"id": "prod_test0003", "object": "product", "created": 1767225603,
        "livemode": false, "metadata": {}, "name": "Acme CRM Enterprise", "description":
        "Audit trail", "active": true, "marketing_features": [], "images": [], "updated":
        1767225600}, "active": true, "billing_scheme": "per_unit", "currency": "usd",
        "unit_amount": 19900, "type": "recurring", "recurring": {"interval": "month",
        "interval_count": 1, "usage_type": "licensed"}}, {"id": "price_test0002",
        "object": "price", "created": 1767225602, "livemode": false, "metadata": {},
        "product": {"id": "prod_test0002", "object": "product", "created": 1767225602,
        "livemode": false, "metadata": {}, "name": "Acme CRM Team", "description":
        null, "active": true, "marketing_features": [], "images": [], "updated": 1767225600},
        "active": true, "billing_scheme": "per_unit", "currency": "usd", "unit_amount":
        4900, "type": "recurring", "recurring": {"interval": "month", "interval_count":
        1, "usage_type": "licensed"}}, {"id": "price_test0001", "object": "price",
        "created": 1767225601, "livemode": false, "metadata": {}, "product": {"id":
        "prod_test0001", "object": "product", "created": 1767225601, "livemode": false,
        "metadata": {}, "name": "Acme CRM Starter", "description": null, "active":
        true, "marketing_features": [], "images": [], "updated": 1767225600}, "active":
        true, "billing_scheme": "per_unit", "currency": "usd", "unit_amount": 1900,
        "type": "recurring", "recurring": {"interval": "month", "interval_count":
        1, "usage_type": "licensed"}}], "has_more": false}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
- request:
    body: line_items[0][price]=price_test0003&line_items[0][quantity]=1
    headers:
      content-type:
      - application/x-www-form-urlencoded
      stripe-version:
      - 2026-12-16.endive
    method: POST
    uri: https://api.stripe.com/v1/payment_links
  response:
    body:
      string: '{"id": "plink_test0001", "object": "payment_link", "created": 1767225601,
        "livemode": false, "metadata": {}, "automatic_tax": {"enabled": false}, "phone_number_collection":
        {"enabled": false}, "tax_id_collection": {"enabled": false, "required": "never"},
        "billing_address_collection": "auto", "submit_type": "auto", "customer_creation":
        "always", "payment_method_collection": "always", "currency": "usd", "active":
        true, "after_completion": {"type": "hosted_confirmation"}, "allow_promotion_codes":
        false, "custom_fields": [], "custom_text": {}, "shipping_options": [], "url":
        "https://buy.example.com/plink_test0001"}'
    headers:
      content-type:
      - application/json
    status:
      code: 200
      message: OK
metadata:
  action: create_stripe_payment_link
  arguments:
    environment: staging
    price: price_test0003
  clock: '2027-01-04T12:00:00.000Z'
  data:
    active: true
    id: plink_test0001
    terms: 199.00 USD every month
    url: https://buy.example.com/plink_test0001
  mappings:
    production:
      mode: live
    staging:
      mode: test
  recorded_against: the plugin's sandbox
  settings: {}
version: 1
