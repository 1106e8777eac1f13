events:
  - name: shop.order.paid
    version: "1.0"
    consumers: [ledger]
    payload:
      orderId: string
      amount: number
