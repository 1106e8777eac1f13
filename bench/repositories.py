"""The git repositories that the benchmark runs on."""

from __future__ import annotations

import json
import re
import subprocess
import tarfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

Files = dict[str, bytes]

PROTO_PACKAGE = "google-proto-files@6.0.1"
RETYPED_FILE = "google/cloud/audit/audit_log.proto"


def create(folder: Path, main: Files, branches: dict[str, Files]) -> Path:
    """Commit `main`, and on top of it each branch's changed files. Nothing is checked out."""
    stream = []
    for branch, files in {"main": main, **branches}.items():
        stream.append(f"commit refs/heads/{branch}\ncommitter bench <bench@example.com> 0 +0000\ndata 0\n".encode())
        if branch != "main":
            stream.append(b"from refs/heads/main\n")
        stream += [b"M 644 inline %s\ndata %d\n%s\n" % (path.encode(), len(data), data) for path, data in files.items()]
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=b"".join(stream), check=True)
    subprocess.run(["git", "repack", "-adfq"], cwd=folder, check=True)
    return folder


def google_protos(scratch: Path) -> Files:
    packed = subprocess.check_output(["npm", "pack", "--silent", PROTO_PACKAGE], cwd=scratch, text=True).strip()
    published: Files = {}
    with tarfile.open(scratch / packed) as archive:
        for member in archive:
            path = member.name.partition("/")[2]
            if path.endswith(".proto") and not path.startswith("google/protobuf/"):
                content = archive.extractfile(member)
                published[path] = content.read() if content else b""
    return published


@cache
def cloud_protos(scratch: Path) -> Files:
    """Google Cloud's APIs from a to d, with all that they import."""
    published = google_protos(scratch)
    files: Files = {}
    missing = {path for path in published if re.match("google/cloud/[a-d]", path)}
    while missing:
        files |= {path: published[path] for path in sorted(missing)}
        imports = (name for path in missing for name in re.findall(r'(?m)^import [a-z ]*"(.+)"', files[path].decode()))
        missing = (set(imports) & published.keys()) - files.keys()
    return files


@cache
def google_apis(scratch: Path) -> Path:
    files = cloud_protos(scratch)
    retyped = {RETYPED_FILE: files[RETYPED_FILE].replace(b"string service_name", b"int64 service_name")}
    extended = {
        path: re.sub(rb"(?m)^(message \w+ \{)$", rb"\1\n  string added_here = 18999;", text, count=1)
        for path, text in files.items()
    }
    settings = {"buf.yaml": b"version: v2\nbreaking:\n  use: [WIRE_JSON]\n"}
    return create(scratch / "google", files | settings, {"one-field": retyped, "every-file": extended})


def google_messages(scratch: Path) -> Path:
    """The same without its services, so that requests and responses count as events too."""
    files = {path: re.sub(rb"(?ms)^service \w+ \{$.*?^\}$", b"", text) for path, text in cloud_protos(scratch).items()}
    return create(scratch / "messages", files, {})


def monorepo(scratch: Path) -> Path:
    """100,000 files: code, 200 contracts, and JSON and YAML that are no contracts, 20 of them several MB."""
    files = protobuf(200, "string")
    for number in range(100_000 - len(files)):
        folder = f"services/s{number // 1000}/m{number // 25}"
        rows = range(number, number + (100_000 if number % 10_000 < 2 else 5))
        if number % 10 == 0:
            files[f"{folder}/f{number}.json"] = json.dumps([{"id": n, "name": f"row {n}"} for n in rows]).encode()
        elif number % 10 == 1:
            files[f"{folder}/f{number}.yaml"] = "".join(f"key{n}:\n  value: row {n}\n" for n in rows).encode()
        else:
            files[f"{folder}/f{number}.go"] = f"package m{number}\n".encode()
    edited = [f"services/s0/m0/{name}" for name in ("f2.go", "f10.json", "f11.yaml")]
    layout = {path: files[path] + b"\n" for path in edited}
    data = {edited[1]: files[edited[1]].replace(b"row", b"line")}
    return create(scratch / "monorepo", files, {"change": layout, "data": data})


FIELDS = [f"field{number}" for number in range(10)]


def types(last: str) -> list[tuple[str, str]]:
    return [(name, last if name == FIELDS[-1] else "string") for name in FIELDS]


def schema(last: str) -> dict[str, object]:
    return {"type": "object", "properties": {name: {"type": kind} for name, kind in types(last)}}


def protobuf(events: int, last: str) -> Files:
    spelled = types(last.replace("boolean", "bool"))
    body = "".join(f"  {kind} {name} = {number};\n" for number, (name, kind) in enumerate(spelled, 1))
    return {
        f"proto/e{n}.proto": f'syntax = "proto3";\n// @event shop.e{n}.v1\nmessage E{n} {{\n{body}}}\n'.encode()
        for n in range(events)
    }


def catalog(events: int, last: str) -> Files:
    payload = "".join(f"      {name}: {kind}\n" for name, kind in types(last))
    entries = (f'  - name: shop.e{n}\n    version: "1.0"\n    payload:\n{payload}' for n in range(events))
    return {"events.yaml": f"events:\n{''.join(entries)}".encode()}


def markdown(events: int, last: str) -> Files:
    rows = "".join(f"| {name} | {kind} |\n" for name, kind in types(last))
    return {
        f"docs/e{n}.md": f"# Event Contract: shop.e{n}\n\n| Field | Type |\n|---|---|\n{rows}".encode()
        for n in range(events)
    }


def json_schema(events: int, last: str) -> Files:
    return {f"schemas/e{n}/v1.json": json.dumps({"title": f"e{n}", **schema(last)}).encode() for n in range(events)}


def avro(events: int, last: str) -> Files:
    fields = [{"name": name, "type": kind} for name, kind in types(last)]
    records = ({"type": "record", "name": f"E{n}", "fields": fields} for n in range(events))
    return {f"avro/{record['name']}.avsc": json.dumps(record).encode() for record in records}


def asyncapi(events: int, last: str) -> Files:
    channels = {f"shop.e{n}.v1": {"messages": {f"E{n}": {"payload": schema(last)}}} for n in range(events)}
    document = {"asyncapi": "3.0.0", "info": {"version": "1.0.0"}, "channels": channels}
    return {"asyncapi.json": json.dumps(document, indent=1).encode()}


def eventcatalog(events: int, last: str) -> Files:
    files = {}
    for n in range(events):
        files[f"events/E{n}/index.md"] = f"---\nid: E{n}\nversion: 1.0.0\nschemaPath: schema.json\n---\n".encode()
        files[f"events/E{n}/schema.json"] = json.dumps({"title": f"e{n}", **schema(last)}).encode()
    return files


FORMATS: dict[str, Callable[[int, str], Files]] = {
    "Protobuf": protobuf,
    "Catalog": catalog,
    "Markdown": markdown,
    "JSON Schema": json_schema,
    "Avro": avro,
    "AsyncAPI": asyncapi,
    "EventCatalog": eventcatalog,
}


def broken_events(scratch: Path, name: str, events: int) -> Path:
    """Events of ten fields in one format. The branch `change` retypes a field of each."""
    write = FORMATS[name]
    return create(scratch / f"{write.__name__}-{events}", write(events, "string"), {"change": write(events, "boolean")})


def event_file(name: str, number: int, last: str) -> Files:
    """One event of 21 fields in a file of its own, laid out as people write it."""
    fields = {f"f{number}_{n}": kind for n, kind in enumerate(["string"] * 20 + [last])}
    properties = {field: {"type": kind} for field, kind in fields.items()}
    listed = [{"name": field, "type": kind} for field, kind in fields.items()]
    payload = "".join(f"      {field}: {kind}\n" for field, kind in fields.items())
    rows = "".join(f"| {field} | {kind} | yes |\n" for field, kind in fields.items())
    ending, text = {
        "JSON Schema": ("/v1.json", json.dumps({"type": "object", "properties": properties}, indent=2)),
        "Avro": (".avsc", json.dumps({"type": "record", "name": f"E{number}", "fields": listed}, indent=2)),
        "Catalog": (".yaml", f'events:\n  - name: shop.e{number}\n    version: "1.0"\n    payload:\n{payload}'),
        "Markdown": (".md", f"# Event Contract: shop.e{number}\n\n| Field | Type | Required |\n|---|---|---|\n{rows}"),
    }[name]
    return {f"events/e{number}{ending}": text.encode()}


def one_broken_event(scratch: Path, name: str, files: int) -> Path:
    """So many files in one format. The branch `change` retypes a field of one."""
    main = {path: text for number in range(files) for path, text in event_file(name, number, "string").items()}
    return create(scratch / f"one-{FORMATS[name].__name__}", main, {"change": event_file(name, 0, "boolean")})


def organisation(scratch: Path, peers: int, events: int, code: Files) -> tuple[Path, Path]:
    """One publisher twice: alone, and among peers that each publish as many events and read 20 of its own.

    Half of them say so in `[[consumes]]`, and the others only have this code.
    """
    listing = ""
    for peer in range(peers):
        files = {path: text.replace(b"shop.", b"team%d." % peer) for path, text in protobuf(events, "string").items()}
        entries = (f'[[consumes]]\nevent = "shop.e{n}.v1"\nfields = ["field0", "field9"]\n' for n in range(20))
        reading = code if peer % 2 else {"evcompat.toml": "".join(entries).encode()}
        folder = create(scratch / f"team{peer}", files | reading, {})
        listing += f'[[peer]]\nname = "team{peer}"\nurl = "{folder.as_uri()}"\n'
    own, change = protobuf(events, "string"), {"change": protobuf(1, "boolean")}
    alone = create(scratch / "alone", {**own, "evcompat.toml": b""}, change)
    return alone, create(scratch / "among", {**own, "evcompat.toml": listing.encode()}, change)
