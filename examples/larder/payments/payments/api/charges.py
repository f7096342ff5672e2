from fastapi import APIRouter, Depends
from sqlalchemy.orm import Session

from payments import ledger
from payments.db import get_session
from payments.models import Charge
from payments.schemas import ChargeRequest, ChargeResponse

router = APIRouter(prefix="/charges", tags=["charges"])


@router.post("", response_model=ChargeResponse, status_code=201)
async def create_charge(body: ChargeRequest, session: Session = Depends(get_session)):
    """Charge a card for an order."""
    return await ledger.capture(session, body)


@router.get("/{charge_id}")
def read_charge(charge_id: str, session: Session = Depends(get_session)) -> ChargeResponse:
    return session.get(Charge, charge_id)
