"""Cases that need no database. tests/plugins/supabase/test_reads.py runs real queries on PostgreSQL."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.redaction import MASK
from offlocal.sql import deduplicate_column_names, mask_result_rows

QUERY_WRAPPERS = [
    "select c from ({}) inner_query",
    "select * from ({}) inner_query",
    "select upper(c) || 'x' as c from ({}) inner_query",
    "select max(d) as c from ({}) inner_query(d)",
    "select ({}) as c",
    "with cte as ({}) select cte.c from cte",
    "select name as c from teams union all ({})",
    "select to_jsonb(t) ->> 'c' as c from ({}) t",
]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from(QUERY_WRAPPERS), max_size=4))
def test_a_column_is_masked_at_any_depth_exactly_if_it_is_secret(wrappers):
    template = "select COLUMN as c from users"
    for wrapper in wrappers:
        template = wrapper.format(template)
    for column, expected in (("password", MASK), ("email", "plain words")):
        assert mask_result_rows(template.replace("COLUMN", column), [{"c": "plain words"}]) == [
            {"c": expected}
        ]


@pytest.mark.parametrize(("column", "expected"), [("password", MASK), ("email", "plain words")])
def test_a_query_that_cannot_be_parsed_is_masked_if_it_mentions_a_secret(column, expected):
    assert mask_result_rows(f"select {column} as c from from", [{"c": "plain words"}]) == [{"c": expected}]


def test_a_simple_query_does_not_load_the_sql_parser():
    code = (
        "import sys; from offlocal.sql import mask_result_rows;"
        "mask_result_rows('SELECT id, name FROM customers ORDER BY id', [{'id': 1, 'name': 'a'}]);"
        "print('sqlglot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "False"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["id", "2.id", "3.id", "name"]), max_size=6))
def test_every_column_gets_a_distinct_name_that_ends_in_its_own(names):
    unique_names = deduplicate_column_names(names)
    assert len(set(unique_names)) == len(names)
    assert all(map(str.endswith, unique_names, names, strict=True))
