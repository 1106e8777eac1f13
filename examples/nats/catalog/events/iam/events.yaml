events:
  - name: shop.iam.user.registered
    version: "1.1"
    owner: iam-service
    description: Someone has confirmed a new account.
    consumers: [mail-service, review-service]
    payload:
      - {name: userId, type: uuid, required: true}
      - {name: locale, type: string, required: false, description: A language tag such as de-AT}

  - name: shop.iam.user.status_changed
    version: "1.0"
    owner: iam-service
    description: An account was suspended or restored.
    consumers: [order-service]
    payload:
      - {name: userId, type: uuid, required: true}
      - {name: status, type: string, required: true, enum: [ACTIVE, SUSPENDED]}
