// Package orders tells other services what becomes of an order.
package orders

import (
	"encoding/json"

	"github.com/nats-io/nats.go"
)

// OrderPlaced is sent once the buyer has confirmed the basket.
type OrderPlaced struct {
	OrderID string `json:"order_id"`
	Cents   int64  `json:"cents"`
	Note    string `json:"note,omitempty"`
}

// Announce publishes the event.
func Announce(conn *nats.Conn, event OrderPlaced) error {
	data, err := json.Marshal(event)
	if err != nil {
		return err
	}
	return conn.Publish("shop.order.placed", data)
}
