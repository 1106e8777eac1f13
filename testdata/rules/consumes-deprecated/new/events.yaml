events:
  - name: shop.order.paid
    version: "1.0"
    status: deprecated
    sunset: 2030-03-01
    payload:
      orderId: string
      amount: number
