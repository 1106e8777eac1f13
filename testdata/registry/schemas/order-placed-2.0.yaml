$schema: https://json-schema.org/draft/2020-12/schema
x-event-name: shop.order.placed
x-version: "2.0"
x-owner: checkout
x-topic: shop.orders
x-key: orderId
x-consumers: [warehouse, mailer, checkout]
description: A buyer has placed an order, and its payment is authorised.
type: object
required: [orderId, total, lines, payment]
properties:
  orderId: {type: string, format: uuid, description: The same in every event of the order.}
  total: {$ref: "#/$defs/Money", description: With tax and shipping.}
  channel: {enum: [web, app, phone], description: Where the buyer placed it.}
  lines:
    type: array
    minItems: 1
    items: {$ref: "#/$defs/Line"}
  payment:
    required: [method]
    oneOf:
      - properties: {method: {const: card}, last4: {type: string, pattern: "^[0-9]{4}$"}}
        required: [last4]
      - properties: {method: {const: invoice}, dueDays: {type: integer, maximum: 90, default: 30}}
  giftNote: {type: [string, "null"], maxLength: 200}
  isGift: {type: boolean}
if: {properties: {isGift: {const: true}}, required: [isGift]}
then: {required: [giftNote]}
examples:
  - orderId: 0b6c1f0e-8f0c-4a53-9d0b-6f2f4f3f7a11
    total: {cents: 5990, currency: EUR}
    lines: [{sku: "A-1, {blue}"}]
    payment: {method: card, last4: "4242"}
$defs:
  Money:
    type: object
    required: [cents, currency]
    properties:
      cents: {type: integer, minimum: 0}
      currency: {type: string, description: An ISO 4217 code.}
  Line:
    type: object
    required: [sku]
    properties:
      sku: {type: string}
      price: {$ref: "#/$defs/Money"}
      parts: {type: array, items: {$ref: "#/$defs/Line"}, description: What a bundle is made of.}
