module example.com/depot

go 1.24

require github.com/nats-io/nats.go v1.37.0
