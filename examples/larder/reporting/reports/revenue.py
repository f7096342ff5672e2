import os

import psycopg


def daily_revenue(day):
    with psycopg.connect(os.environ["REPLICA_DSN"]) as db:
        return db.execute(
            "SELECT currency, sum(total_cents) FROM orders "
            "WHERE status = 'paid' AND placed_at::date = %s GROUP BY currency",
            (day,),
        ).fetchall()


def best_sellers(limit=10):
    with psycopg.connect(os.environ["REPLICA_DSN"]) as db:
        query = "SELECT sku, sum(quantity) AS sold FROM order_lines GROUP BY sku ORDER BY sold DESC LIMIT %s"
        return db.execute(query, (limit,)).fetchall()
