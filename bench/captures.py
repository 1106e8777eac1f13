"""Builds a contract and captures of its events, for measuring `validate`."""

from __future__ import annotations

import json
import uuid
from pathlib import Path

PAYLOAD = {
    "type": "object",
    "required": ["orderId", "amount", "state"],
    "properties": {
        "orderId": {"type": "string", "format": "uuid"},
        "amount": {"type": "number", "minimum": 0},
        "state": {"enum": ["paid", "refunded"]},
        "note": {"type": "string", "maxLength": 200},
    },
}

CONFIG = """[envelope.values]
id = { is = "id", pattern = "^evt_[0-9a-z]+$" }
subject = "topic"
version = "version"
timestamp = "utc"
source = "owner"
traceId = "present"
payload = "payload"
"""

# The same envelope, as far as JSON Schema can say it. It cannot say that ids are unique.
ENVELOPE = {
    "type": "object",
    "required": ["id", "subject", "version", "timestamp", "source", "traceId", "payload"],
    "properties": {
        "id": {"type": "string", "pattern": "^evt_[0-9a-z]+$"},
        "subject": {"const": "paid"},
        "version": {"const": "1.0"},
        "timestamp": {"type": "string", "pattern": r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$"},
        "source": {"type": "string", "minLength": 1},
        "traceId": {"type": "string", "minLength": 1},
        "payload": PAYLOAD,
    },
}

PYTHON_VALIDATOR = f"""
import json, sys
from jsonschema import Draft202012Validator as Validator
validator = Validator({ENVELOPE!r}, format_checker=Validator.FORMAT_CHECKER)
for line in open(sys.argv[1]):
    validator.validate(json.loads(line))
"""


def contracts(scratch: Path) -> Path:
    folder = scratch / "traffic"
    folder.mkdir()
    (folder / "paid.schema.json").write_text(json.dumps(PAYLOAD))
    (folder / "evcompat.toml").write_text(CONFIG)
    return folder


def envelopes(folder: Path, events: int) -> Path:
    path = folder.parent / f"{events}.jsonl"
    with path.open("w") as capture:
        for number in range(events):
            envelope = {
                "id": f"evt_{number:012x}",
                "subject": "paid",
                "version": "1.0",
                "timestamp": "2030-01-14T10:54:00.000Z",
                "source": "till",
                "traceId": f"{number:016x}",
                "payload": {"orderId": str(uuid.UUID(int=number)), "amount": number % 9973 / 100, "state": "paid"},
            }
            print(json.dumps(envelope), file=capture)
    return path
