import json

import nats

from payments.settings import settings

CAPTURED = "payments.captured"
FAILED = "payments.failed"


async def emit(subject: str, event: dict) -> None:
    connection = await nats.connect(settings.nats_url)
    await connection.publish(subject, json.dumps(event).encode())
    await connection.drain()
