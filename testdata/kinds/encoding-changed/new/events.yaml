events:
  - name: shop.order.paid
    version: "1.0"
    schema: paid.avsc
