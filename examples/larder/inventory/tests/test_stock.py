import pytest

from inventory import stock


def test_cannot_reserve_what_is_not_there():
    with pytest.raises(stock.OutOfStock):
        stock.reserve("o1", [{"sku": "unknown", "quantity": 1}])
