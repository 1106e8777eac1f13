events:
  - name: order.placed
    key: order_ref
    payload: {order_id: string}
