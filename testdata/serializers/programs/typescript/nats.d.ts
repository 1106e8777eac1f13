// Stands in for the broker's client.
declare module "nats" {
  export interface NatsConnection {
    publish(subject: string, data: string): void;
  }
}
