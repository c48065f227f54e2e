import pytest

from offlocal.sql import find_written_tables


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("SELECT * FROM a", []),
        ('UPDATE ONLY public.A SET x = 1; INSERT INTO auth."Users" SELECT * FROM c', ["a", "auth.Users"]),
        ("WITH d AS (DELETE FROM a RETURNING *) INSERT INTO b SELECT * FROM d", ["a", "b"]),
        ("DROP TABLE IF EXISTS a, b; TRUNCATE c", ["a", "b", "c"]),
        ("CREATE TABLE IF NOT EXISTS a (id int); CREATE UNIQUE INDEX i ON a (id)", ["a", "a"]),
        ("ALTER TABLE a ADD b int REFERENCES b ON DELETE CASCADE", ["a"]),
        ("ALTER TABLE a RENAME TO b", None),
        ("TRUNCATE a CASCADE", None),
        ("SET search_path = auth; UPDATE users SET x = 1", None),
        ("DO $$ BEGIN UPDATE a SET x = 1; END $$", None),
        ("SELECT 1 INTO a", None),
        ("UPDATE '", None),
    ],
)
def test_the_tables_are_complete_or_unknown(sql, expected):
    assert find_written_tables(sql) == expected
