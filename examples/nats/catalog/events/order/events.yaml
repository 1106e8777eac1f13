# Published by the order service. Every event travels in the envelope of proto/envelope.proto.
events:
  - name: shop.order.completed
    version: "1.0"
    owner: order-service
    description: The buyer has received the goods.
    consumers: [payment-service, review-service]
    key: orderId
    payload:
      orderId: uuid
      buyerId: uuid
      amount: number
      currency: string
    example: {orderId: 0b6c1f0e-8f0c-4a53-9d0b-6f2f4f3f7a11, buyerId: 5d1c7c52-3a39-4c7e-8a55-2f7c1d9e0b42, amount: 59.9, currency: EUR}

  - name: shop.order.cancelled
    version: "1.2"
    owner: order-service
    description: An order was called off before it was shipped.
    consumers: [payment-service, stock-service]
    key: orderId
    payload:
      orderId: uuid
      reason: {type: string, enum: [buyer, stock, fraud]}
      note: string?
