"""A small shop with two planted bugs. See README.md."""

import logging

import settings
import store
from fastapi import FastAPI, HTTPException

from offlocal_runtime import attach

logging.basicConfig(level=logging.INFO)
log = logging.getLogger("shop")

config = settings.load_settings()
store.seed_database(config.database)
app = FastAPI(title="Shop", version="1.0.0")
attach(app=app, db=config.database, config=config, flags={"gift_wrap": False}, name="shop")


@app.get("/orders")
def list_orders() -> list[dict]:
    with store.connect(config.database) as db:
        return store.list_orders(db)


@app.post("/checkout/{order_id}")
def checkout(order_id: int) -> dict:
    with store.connect(config.database) as db:
        subtotal = store.get_subtotal(db, order_id)
    if subtotal is None:
        raise HTTPException(404, "No such order")
    tax = round(subtotal * config.tax_rate)
    log.info("checkout order=%d subtotal=%d tax=%d", order_id, subtotal, tax)
    return {"subtotal": subtotal, "tax": tax, "total": subtotal + tax}
