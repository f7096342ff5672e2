"""The card gateway, which is a third party. Its paths look much like ours."""

import httpx

from payments.settings import settings

client = httpx.AsyncClient(base_url="https://api.cardgateway.example", auth=(settings.gateway_key, ""))


async def charge_card(token: str, amount_cents: int, key: str) -> dict:
    response = await client.post(
        "/v1/charges", json={"source": token, "amount": amount_cents}, headers={"Idempotency-Key": key}
    )
    response.raise_for_status()
    return response.json()


async def refund_charge(charge_id: str) -> None:
    response = await client.post(f"/v1/charges/{charge_id}/refunds")
    response.raise_for_status()
