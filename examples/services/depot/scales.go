package depot

import (
	"encoding/json"
	"errors"

	"github.com/nats-io/nats.go"
)

func publish(conn *nats.Conn, subject string, event any) error {
	data, err := json.Marshal(event)
	if err != nil {
		return err
	}
	return conn.Publish(subject, data)
}

// Weigh announces a parcel's weight.
func Weigh(conn *nats.Conn, parcel string, grams int) error {
	return errors.Join(
		publish(conn, "parcels.weighed.v1", ParcelWeighed{ParcelID: parcel, Kilos: grams / 1000}),
	)
}
