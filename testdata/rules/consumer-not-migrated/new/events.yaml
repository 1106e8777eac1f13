events:
  - name: shop.order.paid
    version: "2.0"
    owner: orders
    consumers: [ledger]
    topic: orders
    key: orderId
    payload:
      orderId: uuid
      amount: string
      note: string?
