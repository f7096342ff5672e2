from sqlalchemy import select
from sqlalchemy.orm import Session
from typing_extensions import deprecated

from payments import events, gateway
from payments.models import AuditEntry, Charge
from payments.schemas import ChargeRequest


# @memory:feature:Charging
# The order id is the idempotency key, since callers retry.
async def capture(session: Session, request: ChargeRequest) -> Charge:
    result = await gateway.charge_card(request.card_token, request.amount_cents, key=request.order_id)
    charge = Charge(id=result["id"], order_id=request.order_id, amount_cents=request.amount_cents)
    charge.status = "captured" if result["paid"] else "declined"
    session.add(charge)
    event = {"order_id": charge.order_id, "charge_id": charge.id}
    if result["paid"]:
        await events.emit(events.CAPTURED, event)
    else:
        await events.emit(events.FAILED, event)
    return charge


async def refund(session: Session, order_id: str) -> Charge:
    charge = session.scalars(select(Charge).where(Charge.order_id == order_id)).one()
    await gateway.refund_charge(charge.id)
    charge.status = "refunded"
    log_action(session, f"refunded {charge.id}")
    return charge


def audit(session: Session, action: str, subject: str) -> None:
    session.add(AuditEntry(message=f"{action} {subject}"))


@deprecated("Use audit instead")
def log_action(session: Session, message: str) -> None:
    audit(session, *message.split(" ", 1))
