module runner

go 1.24

require github.com/nats-io/nats.go v0.0.0

replace github.com/nats-io/nats.go => ./nats
