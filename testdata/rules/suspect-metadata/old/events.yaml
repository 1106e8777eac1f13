events:
  - name: order.placed
    payload: {order_id: string}
