from fastapi import APIRouter, Depends
from sqlalchemy.orm import Session

from payments import ledger
from payments.db import get_session
from payments.schemas import ChargeResponse

router = APIRouter(tags=["refunds"])


@router.post("/orders/{order_id}/refund", response_model=ChargeResponse)
async def refund_order(order_id: str, session: Session = Depends(get_session)):
    """Give back all that was charged for an order."""
    return await ledger.refund(session, order_id)
