events:
  - name: shop.order.paid
    version: "1.0"
    payload:
      orderId: string
      amount: number
