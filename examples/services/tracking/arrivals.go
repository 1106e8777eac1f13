package tracking

import (
	"encoding/json"
	"log"

	"github.com/nats-io/nats.go"
)

type arrival struct {
	ParcelID string `json:"parcel_id"`
}

// Start notes each parcel that reaches the depot.
func Start(conn *nats.Conn) (*nats.Subscription, error) {
	return conn.Subscribe("parcels.weighed.v1", func(message *nats.Msg) {
		var event arrival
		if json.Unmarshal(message.Data, &event) == nil {
			log.Println(event.ParcelID, "has arrived")
		}
	})
}
