events:
  - name: shop.order.paid
    version: 1
    payload:
      orderId: uuid
