package shop

const paid = "shop.order.paid"
const voided = "shop.order.voided"
