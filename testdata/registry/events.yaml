events:
  - name: mail.receipt.sent
    version: "1.0"
    owner: mailer
    description: The buyer was told that the parcel is on its way.
    payload:
      address: string
      locale: string?
      fax: {type: string, required: false, deprecated: true, sunset: 2030-03-01, replaced_by: address}
commands:
  - name: mail.receipt.send
    version: "1.0"
    owner: checkout
    consumers: [mailer]
    status: deprecated
    replaced_by: shipping.parcel.sent
    payload:
      orderId: uuid
