"""One test for each planted bug. Both fail until their bug is fixed."""

import settings
import store


def test_the_tax_rate_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("DEMO_TAX_RATE", "0.08")
    assert settings.load_settings().tax_rate == 0.08


def test_listing_orders_takes_two_queries_at_most(tmp_path):
    path = str(tmp_path / "shop.db")
    store.seed_database(path)
    queries = []
    with store.connect(path) as db:
        db.set_trace_callback(queries.append)
        assert len(store.list_orders(db)) == 20
    assert len(queries) <= 2
