openapi: 3.0.3
info:
  title: Orders
  version: 1.4.0
servers:
  - url: https://orders.larder.example/v1
paths:
  /orders:
    post:
      summary: Place an order
      responses:
        '201':
          description: The order
  /orders/{orderId}:
    get:
      summary: Read one order
      responses:
        '200':
          description: The order
  /orders/{orderId}/invoice:
    get:
      summary: Download the invoice
      responses:
        '200':
          description: A PDF
