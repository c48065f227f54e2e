"""The shop's SQLite database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

SCHEMA = """
CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, customer TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS items (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders (id),
    product TEXT NOT NULL,
    cents INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS items_by_order ON items (order_id);
"""


@contextmanager
def connect(path: str) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(path)) as db, db:
        db.row_factory = sqlite3.Row
        yield db


def seed_database(path: str) -> None:
    with connect(path) as db:
        db.executescript(SCHEMA)
        numbers = range(1, 21)
        orders = [(n, f"buyer{n}@example.com") for n in numbers]
        db.executemany("INSERT OR IGNORE INTO orders VALUES (?, ?)", orders)
        db.executemany("INSERT OR IGNORE INTO items VALUES (?, ?, 'mug', 1250)", [(n, n) for n in numbers])


def list_orders(db: sqlite3.Connection) -> list[dict]:
    orders = []
    for order in db.execute("SELECT id, customer FROM orders ORDER BY id").fetchall():
        items = db.execute("SELECT product, cents FROM items WHERE order_id = ?", [order["id"]])
        orders.append({**order, "items": [dict(item) for item in items]})
    return orders


def get_subtotal(db: sqlite3.Connection, order_id: int) -> int | None:
    return db.execute("SELECT sum(cents) FROM items WHERE order_id = ?", [order_id]).fetchone()[0]
