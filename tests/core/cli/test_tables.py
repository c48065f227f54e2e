import click

from offlocal.cli.tables import render_table, wrap_line

HEADERS = ["id", "match", "effect"]
ROWS = [["rule_1", "environmentKind=production, capability=destructive_sql", "block"], ["", "", ""]]


def render_lines(headers, rows, max_width):
    return [click.unstyle(line) for line in render_table(headers, rows, {"block": "red"}, max_width)]


def test_a_table_that_fits_has_a_line_for_each_row():
    assert [line.split()[-1:] for line in render_lines(HEADERS, ROWS, 72)] == [["EFFECT"], ["block"], []]


def test_a_column_that_does_not_fit_is_wrapped_under_its_row():
    assert render_lines(HEADERS, ROWS, 40) == [
        "ID      EFFECT",
        "rule_1  block",
        "    match: environmentKind=production,",
        "      capability=destructive_sql",
        "",
    ]


def test_the_last_column_wraps_within_its_width():
    assert render_lines(HEADERS[:2], [ROWS[0][:2]], 50) == [
        "ID      MATCH",
        "rule_1  environmentKind=production,",
        "        capability=destructive_sql",
    ]


def test_empty_columns_are_dropped_except_in_a_pipe():
    rows = [["顧客", "", "block"]]
    assert render_lines(HEADERS, rows, 80) == ["ID    EFFECT", "顧客  block"]
    assert render_lines(HEADERS, rows, None) == ["ID    MATCH  EFFECT", "顧客         block"]


def test_a_command_is_never_split():
    assert wrap_line("Run `offlocal policy check` now", 12) == ["Run", "`offlocal policy check`", "now"]
