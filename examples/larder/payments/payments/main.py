from fastapi import FastAPI

from payments.api import charges, refunds
from payments.settings import settings

app = FastAPI(title="Payments")

for module in (charges, refunds):
    app.include_router(module.router, prefix=settings.api_prefix)


@app.get("/health")
def health():
    return {"ok": True}
