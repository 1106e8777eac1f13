package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/nats-io/nats.go"
)

// record.py writes the table of these.
type unit struct {
	write func(*nats.Conn)
	read  func([]byte) error
}

func main() {
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		name, event, hasEvent := strings.Cut(input.Text(), "\t")
		if !hasEvent {
			var conn nats.Conn
			units[name].write(&conn)
			fmt.Println(strings.Join(conn.Sent, "\t"))
		} else if refusal := units[name].read([]byte(event)); refusal != nil {
			fmt.Printf("%T\n", refusal)
		} else {
			fmt.Println("ok")
		}
	}
}
