import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.redaction import MASK
from offlocal.sql import find_secret_literals, mask_secret_literals

SECRET = "plain words"


@pytest.mark.parametrize(
    "template",
    [
        "insert into auth.users(email, encrypted_password) values ('b@b.test', crypt('@@', gen_salt('bf')))",
        "insert into users (password, name) values ('@@', 'Ada'), ('@@', 'Bo')",
        "insert into users (name, password) select 'Ada', '@@' from teams where name = 'core'",
        "insert into users (name, password) select * from (values ('Ada', '@@')) v",
        "insert into api_keys (name, key) values ('ci', '@@')",
        "insert into settings (key, value) values ('theme', 'dark'), ('smtp_password', '@@')",
        "insert into settings values ('theme', 'dark'), ('smtp_password', '@@')",
        "insert into t (id) values (1) on conflict (id) do update set api_key = '@@'",
        "merge into t using s on t.id = s.id when not matched then insert (name, secret) values ('a', '@@')",
        "update settings set setting_value = '@@' where setting_key = 'smtp_password'",
        "update users set password = encode(digest('@@', 'sha256'), 'hex'), name = 'Ada' where id = 1",
        "update users set (name, password) = ('Ada', '@@') where id = 1",
        "update users set password = case when name = 'Ada' then '@@' else password end where id = 1",
        "update users set \"apiKey\" = E'@@' where id = 1",
        "update users set password = $x$@@$x$ where id = 1",
        "update t set config = jsonb_build_object('host', 'example.com', 'password', '@@') where id = 1",
        "select * from users u where '@@' = u.recovery_token and name = 'Ada'",
        "select * from users where token in ('@@', '@@')",
        "select * from users where config->>'password' = '@@'",
        "create role app login password '@@' valid until '2030-01-01'",
        "alter user app with encrypted password '@@'",
        "create user `app`@`%` identified with mysql_native_password by '@@'",
        "create user mapping for app server s options (user 'app', password '@@')",
        "alter database postgres set app.jwt_secret to '@@'",
        "select set_config('app.jwt_secret', '@@', false)",
        "select vault.create_secret('@@', 'stripe', 'for billing')",
        "select vault.create_secret(new_name => 'stripe', new_secret => '@@')",
        "select vault.update_secret('7095d222', '@@')",
        "select pgp_sym_decrypt(note, '@@') from notes",
        "select change_password('ada', '@@')",
        "do $$ begin perform vault.create_secret('@@', 'name'); end $$",
        "do $$ declare password text := '@@'; begin null; end $$",
        "do 'begin update t set a = ''b'', password = ''@@''; end'",
        "select crypt('@@'",
        "alter role app password '@@",
    ],
)
def test_only_the_secret_literal_is_found_and_masked(template):
    sql = template.replace("@@", SECRET)
    assert find_secret_literals(sql) == [SECRET]
    assert mask_secret_literals(sql) == template.replace("@@", MASK)


@pytest.mark.parametrize(
    "sql",
    [
        "select * from prices where token = 'ETH'",
        "select * from information_schema.columns where column_name in ('password', 'api_token')",
        "select value from settings where key = 'smtp_password'",
        "update settings set value = 'dark mode' where key = 'theme'",
        "update users set password = '' where id = 1",
        "insert into events (kind, note) values ('reset_password', 'by the user')",
        "update users set token = (select token from invites where email = 'ada@example.com') where id = 1",
        "create function reset_password() returns void language sql as $$ delete from users $$",
        "comment on column users.password is 'hashed with bcrypt'",
        "select 1",
    ],
)
def test_other_literals_are_kept(sql):
    assert (find_secret_literals(sql), mask_secret_literals(sql)) == ([], sql)


def test_a_literal_with_a_quote_is_returned_as_written_and_decoded():
    assert find_secret_literals("alter role app password 'it''s'") == ["it''s", "it's"]


FRAGMENTS = (
    "insert into values password crypt ( ) , = ' 'a' $$ \" select identified by as . set_password \\ E'"
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS.split()) | st.text(max_size=2), max_size=14).map(" ".join))
def test_any_text_is_accepted_and_changes_only_if_it_has_a_secret(sql):
    assert (mask_secret_literals(sql) != sql) == bool(find_secret_literals(sql))
