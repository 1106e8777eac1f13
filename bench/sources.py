"""Generated services in Go and Python, whose events are types in their code."""

from __future__ import annotations

from pathlib import Path

import repositories

FILES = 5_000
EVENTS = 100
FUNCTIONS = 34  # In each file, which makes 40 MB in all.

GO_MOD = b"module example.com/shop\n\ngo 1.24\n\nrequire github.com/nats-io/nats.go v1.37.0\n"
BUS = b"""package bus

import (
\t"encoding/json"

\t"github.com/nats-io/nats.go"
)

type Bus struct{ conn *nats.Conn }

func (b *Bus) Publish(subject string, event any) error {
\tdata, err := json.Marshal(event)
\tif err != nil {
\t\treturn err
\t}
\treturn b.conn.Publish(subject, data)
}
"""


def event(number: int, kind: str) -> bytes:
    fields = "".join(f'\tField{n} {"string" if n < 9 else kind} `json:"field{n}"`\n' for n in range(10))
    return f"""package area{number}

import "example.com/shop/bus"

type Order{number}Placed struct {{
{fields}}}

func Place(out *bus.Bus, id string) error {{
\treturn out.Publish("shop.e{number}.v1", Order{number}Placed{{Field0: id}})
}}
""".encode()


def logic(number: int, factor: int) -> bytes:
    """A file that has nothing to do with events."""
    functions = (
        f"""
// Total{n} adds up the lines that are above the limit.
func (l *Ledger{number}) Total{n}(lines []int, limit int) int {{
\ttotal := l.opening
\tfor _, line := range lines {{
\t\tif line > limit {{
\t\t\ttotal += line * {factor}
\t\t}}
\t}}
\treturn total
}}
"""
        for n in range(FUNCTIONS)
    )
    head = f"package area{number % EVENTS}\n\ntype Ledger{number} struct {{\n\topening int\n}}\n"
    return (head + "".join(functions)).encode()


def service(scratch: Path) -> Path:
    """The branch `bodies` changes the methods of one file, and `field` retypes one field of an event."""
    files = {"go.mod": GO_MOD, "bus/bus.go": BUS}
    files |= {f"area{n}/event.go": event(n, "string") for n in range(EVENTS)}
    files |= {f"area{n % EVENTS}/ledger{n}.go": logic(n, 2) for n in range(FILES - EVENTS - 1)}
    branches = {"bodies": {"area7/ledger7.go": logic(7, 3)}, "field": {"area7/event.go": event(7, "bool")}}
    return repositories.create(scratch / "sources", files, branches)


def listener(events: int) -> repositories.Files:
    """A consumer that has its own copy of each of the publisher's first events."""
    files = {"requirements.txt": b"faststream[nats]\npydantic\n"}
    for n in range(events):
        files[f"handlers/e{n}.py"] = f"""from faststream.nats import NatsRouter
from pydantic import BaseModel

router = NatsRouter()


class Copy{n}(BaseModel):
    field0: str
    field9: str


@router.subscriber("shop.e{n}.v1")
async def handle(event: Copy{n}) -> None:
    print(event)
""".encode()
    return files
