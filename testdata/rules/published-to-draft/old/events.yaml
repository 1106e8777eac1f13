events:
  - name: order.placed
    status: active
    payload: {id: string}
