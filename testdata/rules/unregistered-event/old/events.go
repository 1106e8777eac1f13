package shop

func init() { bus.Register("shop.order.paid") }
