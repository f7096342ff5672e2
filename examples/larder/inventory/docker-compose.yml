services:
  inventory:
    build: .
    environment:
      DATABASE_URL: postgres://db:5432/inventory
      RESERVATION_MINUTES: '30'
  worker:
    build: .
    command: python -m inventory.worker
    environment:
      DATABASE_URL: postgres://db:5432/inventory
      NATS_URL: nats://nats:4222
