"""Publishes events to a mock cluster on loopback, and pipes real `kcat` into `evcompat validate`.

The official protobuf and Avro libraries encode them. Usage: through_kcat.py EVCOMPAT
"""

from __future__ import annotations

import io
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import avro.io
import avro.schema
from confluent_kafka import Producer
from google.protobuf.api_pb2 import Mixin  # type: ignore[import-untyped]
from google.protobuf.duration_pb2 import Duration  # type: ignore[import-untyped]

# The messages have the fields of two that the protobuf library brings, so that no compiler is needed.
PROTO = """syntax = "proto3";
// @event waited.v1
// @key seconds
message Waited { int64 seconds = 1; int32 nanos = 2; }
// @event named.v1
message Named { string name = 1; string root = 2; }
"""
AVRO = json.dumps(
    {"type": "record", "name": "Read", "fields": [{"name": "raw", "type": "bytes"}, {"name": "n", "type": "long"}]}
)
CONFIG = '[headers]\ntrace = "present"\n'
FRAME = b"\0\0\0\0\xc9"


@dataclass(frozen=True)
class Event:
    topic: str
    value: bytes | None
    key: str | None = None
    trace: str | None = "t1"


def avro_bytes(datum: dict[str, object]) -> bytes:
    output = io.BytesIO()
    avro.io.DatumWriter(avro.schema.parse(AVRO)).write(datum, avro.io.BinaryEncoder(output))
    return output.getvalue()


def steps() -> list[tuple[Event, list[str]]]:
    """Each event, with the rules that it breaks."""
    waited = Duration(seconds=300, nanos=-1).SerializeToString()
    named = Mixin(name='Zoë "\\\n', root="/").SerializeToString()
    read = avro_bytes({"raw": bytes(range(256)), "n": -(2**40)})
    return [
        (Event("waited.v1", waited, "300"), []),
        (Event("waited.v1", FRAME + b"\0" + waited, "300"), []),
        (Event("waited.v1", None, "300"), []),
        (Event("named.v1", named), []),
        (Event("Read", read), []),
        (Event("Read", FRAME + read), []),
        (Event("waited.v1", waited, "301"), ["key-mismatch"]),
        (Event("waited.v1", named), ["payload-invalid"]),
        (Event("named.v1", named, trace=None), ["header-invalid"]),
        (Event("Read", read + b"\0"), ["payload-invalid"]),
    ]


def rules_broken(evcompat: Path, contracts: Path, address: str, topic: str) -> list[str]:
    """By the last event on the topic."""
    consume = ["kcat", "-C", "-b", address, "-t", topic, "-p", "0", "-o", "-1", "-c", "1", "-J", "-q"]
    with subprocess.Popen(consume, stdout=subprocess.PIPE) as kcat:
        try:
            validate = [str(evcompat), "validate", "--format", "json"]
            done = subprocess.run(validate, cwd=contracts, stdin=kcat.stdout, stdout=subprocess.PIPE, timeout=60)
        finally:
            kcat.kill()
    report = json.loads(done.stdout)
    assert report["captured"]["events"] == 1, report
    return [finding["rule"] for finding in report["findings"]]


def main() -> None:
    evcompat = Path(sys.argv[1]).resolve()
    producer = Producer({"test.mock.num.brokers": 1, "log_level": 3})
    [broker] = producer.list_topics(timeout=30).brokers.values()
    with tempfile.TemporaryDirectory() as folder:
        contracts = Path(folder)
        for name, text in {"events.proto": PROTO, "read.avsc": AVRO, "evcompat.toml": CONFIG}.items():
            (contracts / name).write_text(text)
        for event, expected in steps():
            producer.produce(event.topic, event.value, event.key, partition=0, headers=[("trace", event.trace)])
            assert producer.flush(30) == 0
            found = rules_broken(evcompat, contracts, f"{broker.host}:{broker.port}", event.topic)
            assert found == expected, f"{event}: {found}"
    print(f"{len(steps())} events through kcat got the expected findings")


if __name__ == "__main__":
    main()
