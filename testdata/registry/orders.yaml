asyncapi: 3.0.0
info: {title: checkout, version: 1.0.0}
channels:
  charges:
    address: payments.commands
    messages:
      ChargeCard:
        name: payments.card.charge
        summary: Asks the payment service to charge a stored card.
        x-consumers: [payments]
        headers:
          type: object
          required: [traceId]
          properties:
            traceId: {type: string, description: Ties the command to its request.}
        payload:
          type: object
          required: [orderId, cents]
          properties:
            orderId: {type: string, format: uuid}
            cents: {type: integer, minimum: 1}
operations:
  charge: {action: send, channel: {$ref: '#/channels/charges'}}
