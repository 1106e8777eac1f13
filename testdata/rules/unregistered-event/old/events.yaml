events:
  - name: shop.order.paid
    version: "1.0"
    key: orderId
    payload: {orderId: string, amount: number}
