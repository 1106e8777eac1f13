package shop

const paid = "shop.order.paid"
