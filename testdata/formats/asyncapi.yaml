asyncapi: 3.0.0
info: {title: Payments, version: 1.10.0}
channels:
  payments:
    messages:
      asyncapi.paid:
        x-sunset: 2030-09-01
        payload:
          type: object
          properties:
            amount: {type: string}
