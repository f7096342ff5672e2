from typing import Literal

from pydantic import BaseModel, Field


class ChargeRequest(BaseModel):
    order_id: str
    amount_cents: int = Field(gt=0)
    currency: Literal["EUR", "GBP"]
    card_token: str


class ChargeResponse(BaseModel):
    id: str
    status: Literal["captured", "declined", "refunded"]
