from unittest.mock import AsyncMock, Mock, patch

from payments import ledger
from payments.schemas import ChargeRequest


@patch("payments.events.emit", new_callable=AsyncMock)
@patch("payments.gateway.charge_card", AsyncMock(return_value={"id": "ch_1", "paid": False}))
async def test_declined_card_is_announced(emit):
    request = ChargeRequest(order_id="o1", amount_cents=100, currency="EUR", card_token="tok")
    charge = await ledger.capture(Mock(), request)
    assert charge.status == "declined"
    assert emit.call_args.args[0] == "payments.failed"
