"""Lock warnings, compared with what PostgreSQL does, and descriptions of data loss."""

import psycopg
import pytest

from offlocal.sql import classify, describe_data_loss, find_table_locks

SCHEMA = """
CREATE TABLE owners AS SELECT generate_series(1, 50) AS id; ALTER TABLE owners ADD PRIMARY KEY (id);
CREATE TABLE notes AS SELECT id, 'title'::text AS title FROM generate_series(1, 50) id;
CREATE UNIQUE INDEX notes_id ON notes (id)
"""
STATE_QUERY = """
SELECT pg_relation_filenode('notes'), pg_stat_get_xact_numscans('notes'::regclass),
  array(SELECT mode FROM pg_locks WHERE relation = 'notes'::regclass AND pid = pg_backend_pid())
"""
ACTIONS = [
    "add rank int",
    "add column rank int not null default 0",
    "add at timestamptz default now()",
    "add at timestamptz default timezone('utc', now())",
    "add price numeric(10, 2) default 0::numeric(10, 2)",
    "add at timestamptz default clock_timestamp()",
    "add column if not exists key uuid default gen_random_uuid()",
    "add rank int default (random() * 9)::int",
    "add rank bigserial",
    "add rank int generated always as identity",
    "add rank int generated always as (id * 2) stored",
    "add rank int unique",
    "add rank int check (rank > 0)",
    "add owner int references owners (id)",
    "alter id type bigint",
    "alter column id set data type numeric",
    "alter title set not null",
    "alter title drop not null",
    "alter title set default random()::text",
    "add check (id > 0)",
    "add constraint positive check (id > 0) not valid",
    "add constraint owner foreign key (id) references owners",
    "add foreign key (id) references owners not valid",
    "add primary key (id)",
    "add constraint one unique using index notes_id",
    "set unlogged",
    "drop column title",
    "rename title to name",
    "enable row level security",
]
STATEMENTS = [
    *(f"alter table notes {action}" for action in ACTIONS),
    "create index on notes (title)",
    "create unique index if not exists titles on only public.notes using btree (id, title)",
    "cluster notes using notes_id",
    "do $$ begin if true then alter table notes alter id type bigint; end if; end $$",
    "create policy own on notes using (true)",
]


@pytest.fixture(scope="module")
def connection(postgres):
    with psycopg.connect(postgres.create_database(), autocommit=True) as connection:
        connection.execute(SCHEMA)
        yield connection


def observe_effect(connection, sql):
    with connection.transaction(force_rollback=True):
        old_file, old_scan_count, _ = connection.execute(STATE_QUERY).fetchone()
        connection.execute(sql)
        file, scan_count, modes = connection.execute(STATE_QUERY).fetchone()
    if (file, scan_count) == (old_file, old_scan_count):
        return []
    blocked = "reads and writes" if "AccessExclusiveLock" in modes else "writes"
    return [f"{'scans' if file == old_file else 'rewrites'} {{}} and blocks its {blocked}"]


@pytest.mark.parametrize("sql", STATEMENTS)
def test_the_predicted_effect_is_what_postgres_does(connection, sql):
    assert [lock.effect for lock in find_table_locks(sql)] == observe_effect(connection, sql)


@pytest.mark.parametrize(
    "sql",
    [
        "create index concurrently on notes (id)",
        "create table notes (id int); create index on notes (id)",
        "create function f() returns void language sql as 'alter table notes add primary key (id)'",
        "alter table notes validate constraint positive",
        "alter table",
        "select '",
    ],
)
def test_no_lock_is_reported(sql):
    assert find_table_locks(sql) == []


def test_a_backfill_after_an_alter_is_reported_as_locking_the_whole_table():
    (lock,) = find_table_locks("alter table notes add rank int; update notes set rank = 1")
    assert "keeps all of notes locked" in lock.describe("notes")


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("drop table notes", "DROP TABLE"),
        ("delete from notes where id = 1", "DELETE"),
        ("update notes set title = '' where id = 1", "UPDATE overwrites"),
        ("do $$ begin update notes set title = '' where id = 1; end $$", "UPDATE overwrites"),
        ("alter table notes add if not exists rank int; update notes set rank = 1", "UPDATE overwrites"),
        ("insert into notes (id) values (1) on conflict (id) do update set title = ''", "upsert"),
        ("do $$ begin insert into notes values (1) on conflict (id) do update set id = 2; end $$", "upsert"),
        ("with old as (select 1) update notes set title = '' where id in (table old)", "WITH clause"),
        ("do $$ begin perform 1 from notes for update; end $$", ""),
        ("alter table notes alter id type smallint", "type change"),
        ("alter table notes add rank int; update notes set rank = id where id > 0", ""),
        ("create table plans (id int); update plans set id = 1", ""),
        ("drop index notes_id; alter table notes rename title to name", ""),
        ("alter table notes alter type set not null", ""),
        ("create function purge() returns void language sql as 'delete from notes'", ""),
    ],
)
def test_data_loss_is_described(sql, expected):
    description = describe_data_loss(sql, classify(sql, migration=True))
    assert expected in description if expected else description is None


@pytest.mark.parametrize(
    ("actions", "label", "reason"),
    [
        ("(insert into log values (1); notify changes;)", "write", "This kind of CREATE"),
        ("(insert into log values (1); delete from log)", "destructive", "DELETE removes rows"),
        ("(select (1; drop table log))", "destructive", "unbalanced brackets"),
    ],
)
def test_each_action_of_a_rule_is_classified(actions, label, reason):
    classification = classify(
        f"select 1; create or replace rule r as on insert to notes do also {actions}", migration=True
    )
    assert classification.label == label
    assert reason in classification.reason
