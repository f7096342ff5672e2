import asyncio
import json
import os

import nats

from . import stock


async def on_cancelled(message):
    stock.release(json.loads(message.data)["orderId"])


async def main():
    nc = await nats.connect(os.environ["NATS_URL"])
    await nc.subscribe("orders.cancelled", queue="inventory", cb=on_cancelled)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main())
