events:
  - name: shop.order.placed
    version: "1.0"
    consumers: [stock]
    payload:
      quantity: int
  - name: shop.order.rated
    version: "1.0"
    payload:
      stars: int
      draft: bool
  - name: shop.user.joined
    version: "1.0"
    payload:
      id: uuid
