from flask import Blueprint, request

from . import stock

api = Blueprint("api", __name__)


@api.get("/stock/<sku>")
def stock_level(sku):
    """How many can still be sold."""
    return {"sku": sku, "available": stock.available(sku)}


@api.route("/reservations", methods=["POST"])
def create_reservation():
    body = request.get_json()
    try:
        stock.reserve(body["order_id"], body["lines"])
    except stock.OutOfStock as error:
        return {"error": str(error)}, 409
    return {}, 201
