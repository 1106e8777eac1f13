events:
  - name: shop.order.paid
    version: "1.0"
    owner: orders
    consumers: [ledger, mail]
    topic: orders
    key: orderId
    payload:
      orderId: uuid
      amount: number
      note: string?
