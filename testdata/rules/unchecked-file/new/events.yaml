events:
  - {name: slab.cut, payload: {id: string}}
