name: message.paid
x-sunset: 2030-09-01
payload:
  type: object
  properties:
    amount: {type: string}
