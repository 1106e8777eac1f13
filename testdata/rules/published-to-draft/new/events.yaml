events:
  - name: order.placed
    status: draft
    payload: {id: string}
