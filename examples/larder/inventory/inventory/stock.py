import os

import psycopg

HOLD_MINUTES = int(os.getenv("RESERVATION_MINUTES", "15"))

AVAILABLE = """
    SELECT s.on_hand - coalesce(sum(r.quantity), 0)
      FROM stock_levels s
      LEFT JOIN reservations r ON r.sku = s.sku AND r.expires_at > now()
     WHERE s.sku = %s
     GROUP BY s.on_hand
"""


class OutOfStock(Exception):
    pass


def connect():
    return psycopg.connect(os.environ["DATABASE_URL"])


def available(sku):
    with connect() as db:
        row = db.execute(AVAILABLE, (sku,)).fetchone()
    return row[0] if row else 0


def reserve(order_id, lines):
    with connect() as db:
        for line in lines:
            if available(line["sku"]) < line["quantity"]:
                raise OutOfStock(line["sku"])
            db.execute(
                "INSERT INTO reservations VALUES (%s, %s, %s, now() + make_interval(mins => %s))",
                (order_id, line["sku"], line["quantity"], HOLD_MINUTES),
            )


def release(order_id):
    with connect() as db:
        db.execute("DELETE FROM reservations WHERE order_id = %s", (order_id,))
