events:
  - name: catalog.paid
    version: 1.10
    consumers: [ledger, mail]
    status: deprecated
    sunset: 2030-09-01
    payload:
      amount: string
