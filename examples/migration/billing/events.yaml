events:
  - name: billing.invoice.issued
    version: "1.0"
    owner: billing
    payload:
      invoiceId: uuid
      amount: number
