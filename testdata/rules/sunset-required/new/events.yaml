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
  - name: shop.order.paid
    version: "2.0"
    owner: orders
    consumers: [ledger, mail]
    topic: orders
    key: orderId
    payload:
      orderId: uuid
      amount: string
      note: string?
