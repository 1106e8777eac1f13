openapi: 3.0.0
info: {title: Paid, version: 1.10.0}
components:
  schemas:
    AWSEvent:
      x-amazon-events-detail-type: eventbridge.paid
      x-sunset: 2030-09-01
      properties:
        detail:
          type: object
          properties:
            amount: {type: string}
