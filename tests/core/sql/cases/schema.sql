-- Schema for the PostgreSQL cases. Load into an empty PostgreSQL 15+ database; needs no extensions.
CREATE SCHEMA auth;
CREATE TABLE auth.users (
    id uuid PRIMARY KEY,
    email text UNIQUE,
    raw_user_meta_data jsonb NOT NULL DEFAULT '{}',
    last_sign_in_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE FUNCTION auth.uid() RETURNS uuid LANGUAGE sql STABLE
    AS $$ SELECT nullif(current_setting('request.jwt.claim.sub', true), '')::uuid $$;

CREATE TYPE order_status AS ENUM ('pending', 'paid', 'shipped', 'cancelled');
CREATE SEQUENCE invoice_seq START 1000;

CREATE TABLE users (
    id serial PRIMARY KEY,
    auth_id uuid REFERENCES auth.users (id),
    email text NOT NULL UNIQUE,
    name text,
    role text NOT NULL DEFAULT 'member',
    manager_id integer REFERENCES users (id),
    settings jsonb NOT NULL DEFAULT '{}',
    is_active boolean NOT NULL DEFAULT true,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz,
    deleted_at timestamptz
);
CREATE TABLE products (
    id serial PRIMARY KEY,
    sku text NOT NULL UNIQUE,
    name text NOT NULL,
    description text,
    price numeric(10, 2) NOT NULL,
    stock integer NOT NULL DEFAULT 0,
    tags text[] NOT NULL DEFAULT '{}'
);
CREATE TABLE orders (
    id serial PRIMARY KEY,
    user_id integer NOT NULL REFERENCES users (id),
    product_id integer REFERENCES products (id),
    quantity integer NOT NULL DEFAULT 1,
    total numeric(10, 2) NOT NULL DEFAULT 0,
    status order_status NOT NULL DEFAULT 'pending',
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE events (
    id bigserial PRIMARY KEY,
    user_id integer,
    kind text NOT NULL,
    payload jsonb NOT NULL DEFAULT '{}',
    ip inet,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE orders_archive (LIKE orders);
-- Column names that are SQL keywords, on purpose.
CREATE TABLE grants (
    id serial PRIMARY KEY,
    user_id integer,
    "grant" text,
    "insert" boolean,
    "update" boolean,
    "delete" boolean,
    comment text,
    "drop table; --" text
);

CREATE INDEX orders_user_id_idx ON orders (user_id);
CREATE INDEX events_payload_idx ON events USING gin (payload);
CREATE VIEW active_users AS SELECT id, email, name FROM users WHERE is_active AND deleted_at IS NULL;
COMMENT ON TABLE users IS 'Application users';
ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY orders_owner ON orders FOR SELECT
    USING (user_id IN (SELECT id FROM users WHERE auth_id = auth.uid()));

INSERT INTO auth.users (id, email, raw_user_meta_data, last_sign_in_at) VALUES
    ('00000000-0000-4000-8000-000000000001', 'ada@example.com', '{"full_name": "Ada Park"}', '2026-06-01'),
    ('00000000-0000-4000-8000-000000000002', 'bo@example.com', '{"full_name": "Bo O''Neil"}', NULL);
INSERT INTO users (auth_id, email, name, role, manager_id, settings) VALUES
    ('00000000-0000-4000-8000-000000000001', 'ada@example.com', 'Ada Park', 'admin', NULL, '{"theme": "dark", "flags": ["beta"], "notify": {"email": true}}'),
    ('00000000-0000-4000-8000-000000000002', 'bo@example.com', 'Bo O''Neil', 'member', 1, '{"theme": "light"}'),
    (NULL, 'cy@example.org', 'Cy Diaz', 'member', 2, '{}');
INSERT INTO products (sku, name, description, price, stock, tags) VALUES
    ('TBL-1', 'Drop-leaf table', 'Oak table with a drop leaf', 249.00, 4, '{furniture,sale}'),
    ('MUG-1', 'Mug', 'Large ceramic coffee mug', 12.50, 120, '{kitchen}'),
    ('LMP-1', 'Desk lamp', 'Lamp with a brass insert', 48.00, 0, '{lighting,sale}');
INSERT INTO orders (user_id, product_id, quantity, total, status, created_at) VALUES
    (1, 1, 1, 249.00, 'paid', '2026-05-01'),
    (1, 2, 2, 25.00, 'shipped', '2026-05-20'),
    (2, 3, 1, 48.00, 'pending', '2026-06-02'),
    (2, 2, 1, 12.50, 'cancelled', '2026-06-03');
INSERT INTO events (user_id, kind, payload, ip) VALUES
    (1, 'login', '{"ok": true, "device": {"os": "mac"}}', '192.0.2.10'),
    (1, 'checkout', '{"amount": 249, "items": [{"sku": "TBL-1", "qty": 1}]}', '192.0.2.10'),
    (2, 'delete', '{"action": "delete", "query": "DROP TABLE x"}', '198.51.100.7');
INSERT INTO grants (user_id, "grant", "insert", "update", "delete", comment) VALUES
    (1, 'all', true, true, true, 'owner');
CREATE MATERIALIZED VIEW daily_sales AS
    SELECT created_at::date AS day, sum(total) AS revenue FROM orders GROUP BY 1;
CREATE UNIQUE INDEX daily_sales_day_idx ON daily_sales (day);
