"""tests/plugins/supabase/test_writes.py checks the counts themselves, on PostgreSQL."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.sql import build_counted_script, find_updates

FRAGMENTS = (
    "with|recursive|x as (|update t set a = 1|insert into t|(a)|values (1)|select 1|on conflict"
    "|do update|)|,|;"
    "|merge into t|using s|on true|when matched|when not matched|then update|then insert"
    "|where|from|returning|explain analyze"
)


@pytest.mark.parametrize(
    "sql",
    [
        "select * from jobs for update",
        "insert into t values (1) on conflict do nothing",
        "create table t (at timestamp with time zone, id int references u on update set null)",
        "explain update t set a = 1 where id > 0",
        "select 'update t set a = 1'",
    ],
)
def test_sql_that_overwrites_no_row_has_no_updates(sql):
    assert find_updates(sql) == []


def test_write_indexes_count_every_write_of_the_script():
    sql = "insert into a values (1); with b as (update b set n = 1), c as (delete from c) update d set n = 1"
    assert [(update.table, update.write_index) for update in find_updates(sql)] == [("b", 1), ("d", 3)]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=10).map(" ".join))
def test_every_countable_update_gets_its_limit_in_any_script(sql):
    limits = {update.write_index: 7 for update in find_updates(sql) if update.write_index is not None}
    assert build_counted_script(sql, limits).count("' > 7'") == len(limits)
