"""A repository with a past, on which `history` is measured beside a loop of `diff`."""

from __future__ import annotations

import subprocess
from pathlib import Path

import repositories

COMMITS = 200
EVENTS = 400
FORMATS = ["JSON Schema", "Avro", "Catalog", "Markdown"]
LOOP = """
for commit in $(git rev-list --max-count="$1" main); do
  "$0" diff "$commit~1" "$commit" || test $? = 1 || exit
done
"""


def create(scratch: Path, every: int) -> Path:
    """Events in five formats, and 2,000 other files. One in `every` commits breaks an event; the rest edit code."""
    files = {f"services/s{number % 40}/f{number}.c": b"int n = %d;\n" % number for number in range(2_000)}
    for number in range(EVENTS):
        files |= event(number, "string")
    folder = repositories.create(scratch / f"past-{every}", files, {})
    stream = []
    for number in range(COMMITS):
        edit = {f"services/s0/f{number}.c": b"\n"} if number % every else event(number // every, "boolean")
        stream.append(b"commit refs/heads/main\ncommitter bench <bench@example.com> %d +0000\ndata 0\n" % number)
        stream.append(b"" if number else b"from refs/heads/main^0\n")
        stream += [b"M 644 inline %s\ndata %d\n%s\n" % (path.encode(), len(data), data) for path, data in edit.items()]
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=b"".join(stream), check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=folder, check=True)
    return folder


def event(number: int, last: str) -> repositories.Files:
    if number % 5 < len(FORMATS):
        return repositories.event_file(FORMATS[number % 5], number, last)
    path = f"proto/e{number}.proto"
    return {path: repositories.protobuf(number + 1, last)[path]}
