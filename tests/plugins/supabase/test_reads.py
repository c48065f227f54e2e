"""Masking and repeated column names in the results of reads, on PostgreSQL."""

import json

import pytest

from offlocal.redaction import MASK

SCHEMA = """
ALTER TABLE auth.users ADD recovery_token text DEFAULT 'plain words';
CREATE TABLE auth.refresh_tokens AS SELECT 1 AS id, 'plain words' AS token, 'plain words' AS parent;
CREATE TABLE api_keys AS SELECT 'ci' AS name, 'plain words' AS key;
CREATE TABLE settings (key text, value text);
INSERT INTO settings VALUES ('theme', 'dark'), ('smtp_password', 'plain words');
CREATE TABLE store AS SELECT key AS setting_key, value AS setting_value FROM settings;
CREATE TABLE hooks AS SELECT '{"url": "example.com", "secret": "plain words"}'::jsonb AS config;
CREATE TABLE prices AS SELECT 'ETH' AS token, 7 AS value;
"""
SECRET_QUERIES = [
    "select recovery_token as rt from auth.users",
    'select u.recovery_token "1", email from auth.users u',
    "select array_agg(token) from auth.refresh_tokens",
    "select string_agg(token, ',' order by id) as list from auth.refresh_tokens",
    "select email || ':' || recovery_token from auth.users",
    "select *, lower(recovery_token), 1 from auth.users",
    "select u.*, left(recovery_token, 20), u.* from auth.users u",
    "select case when true then recovery_token end as c from auth.users",
    "select lag(recovery_token) over (order by id) as previous from auth.users",
    "select (select recovery_token from auth.users limit 1) as first",
    "select array(select recovery_token from auth.users) as list",
    "select b from (select a as b from (select recovery_token as a from auth.users) x) y",
    "select * from (select recovery_token from auth.users) x(a)",
    "select c from auth.refresh_tokens t(a, b, c)",
    "with x(a) as (select recovery_token from auth.users) select * from x",
    "with x as (select * from auth.users) select x.recovery_token as a from x",
    "with recursive x(a, n) as (select recovery_token, 1 from auth.users union all"
    " select a, n + 1 from x where n < 2) select a from x",
    "select email from auth.users union all select recovery_token from auth.users",
    "select 1 as a, 'b' as b, 'c' as c union all select * from auth.refresh_tokens",
    "select x from auth.users, lateral (select recovery_token as x) l",
    "select x from auth.users, unnest(array[recovery_token]) x",
    "select t.parent as p from (auth.users u cross join auth.refresh_tokens t)",
    "select u from auth.users u",
    "select u::text from auth.users u",
    "select (u).recovery_token as a from auth.users u",
    "select to_jsonb(u) ->> 'recovery_token' as a from auth.users u",
    "select row_to_json(t) from auth.refresh_tokens t",
    "select json_agg(t) from (select recovery_token as rt from auth.users) t",
    "select json_build_object('rows', json_agg(t.*)) from auth.refresh_tokens t",
    "select json_build_object('name', recovery_token) from auth.users",
    "select e.value as a from auth.users u, jsonb_each_text(to_jsonb(u)) e",
    "select config ->> 'secret' as a, config #>> '{secret}' as b, config['secret'] as c from hooks",
    "select e.* from hooks, jsonb_each_text(config) e",
    "select value from settings where key = 'smtp_password'",
    "select value from settings",
    "select value from settings where key like 'smtp%'",
    "select key as k, value as v from settings",
    "select key || '=' || value from settings",
    "select json_object_agg(key, value) from settings",
    "select * from store",
    "select setting_value from store where setting_key = 'smtp_password'",
    "select parent from auth.refresh_tokens",
    "table auth.refresh_tokens",
    "select * from api_keys",
    "select k.key as a from api_keys k",
    "select a.parent, b.parent from auth.refresh_tokens a, auth.refresh_tokens b",
    "select * from auth.refresh_tokens a, auth.refresh_tokens b",
]
FIRST_USER = "from auth.users u where email = 'ada@example.com'"
EXPECTED_ROWS = {
    "select count(*) as missing_password from auth.users": [{"missing_password": 2}],
    f"select length(recovery_token) as size, recovery_token is null as unset {FIRST_USER}": [
        {"size": 11, "unset": False}
    ],
    f"select case when recovery_token = '' then 'no' else 'yes' end as has {FIRST_USER}": [{"has": "yes"}],
    f"select email, recovery_token as rt {FIRST_USER}": [{"email": "ada@example.com", "rt": MASK}],
    f"select to_jsonb(u) ->> 'email' as address {FIRST_USER}": [{"address": "ada@example.com"}],
    "select to_json(k) as row from api_keys k": [{"row": {"name": "ci", "key": MASK}}],
    "select config ->> 'url' as url from hooks": [{"url": "example.com"}],
    "select value from settings where key = 'theme'": [{"value": "dark"}],
    "select key as k, value as v from settings": [
        {"k": "theme", "v": "dark"},
        {"k": "smtp_password", "v": MASK},
    ],
    "select json_object_agg(key, value) as all from settings": [
        {"all": {"theme": "dark", "smtp_password": MASK}}
    ],
    "select token as symbol, value from prices": [{"symbol": "ETH", "value": 7}],
    "select a.id, b.id from users a join users b on b.id = a.manager_id where a.id = 2": [
        {"id": 2, "2.id": 1}
    ],
    "select count(*), count(manager_id) from users": [{"count": 3, "2.count": 2}],
    "select * from (select 1 as id) a, (select 2 as id) b": [{"id": 1, "2.id": 2}],
    "select *, 8 as value from prices": [{"token": "ETH", "value": 7, "3.value": 8}],
}


@pytest.fixture(autouse=True)
def create_schema(database):
    database.owner.execute(SCHEMA)


def test_a_secret_column_is_masked_wherever_the_query_moves_it(server, database):
    assert [sql for sql in SECRET_QUERIES if "plain words" not in json.dumps(database(sql, [], True))] == []
    replies = {sql: json.dumps(server.data("query_supabase", sql=sql)) for sql in SECRET_QUERIES}
    assert [sql for sql, reply in replies.items() if "plain words" in reply] == []


def test_other_columns_are_all_returned_unmasked(server):
    assert {sql: server.data("query_supabase", sql=sql)["rows"] for sql in EXPECTED_ROWS} == EXPECTED_ROWS


def test_a_large_count_under_a_secret_name_is_not_masked(server):
    sql = "select count(*) * 1234567 as missing_password from auth.users"
    [row] = server.data("query_supabase", sql=sql)["rows"]
    assert list(row.values()) == [2_469_134]
