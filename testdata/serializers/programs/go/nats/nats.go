// Package nats stands in for the broker's client.
package nats

type Conn struct{ Sent []string }

func (conn *Conn) Publish(subject string, data []byte) {
	conn.Sent = append(conn.Sent, string(data))
}
