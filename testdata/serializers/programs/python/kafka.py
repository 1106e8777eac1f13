"""Stands in for the broker's client."""


class KafkaProducer:
    def __init__(self) -> None:
        self.sent: list[str] = []

    def send(self, topic: str, value: str) -> None:
        self.sent.append(value)
