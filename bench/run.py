#!/usr/bin/env python3
"""Measure evcompat beside `buf breaking` and git, and print the tables of docs/performance.md.

Needs cargo, Chromium, git, jq, npm and GNU time. With EVCOMPAT set to a program, that is measured and none is built.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import captures
import past
import repositories
import sources

PROJECT = Path(__file__).resolve().parent.parent
BUF_PACKAGE = "@bufbuild/buf@1.76.0"
JSONSCHEMA_PACKAGE = "jsonschema==4.26.0"
PLAYWRIGHT_PACKAGE = "playwright-core@1.64.1"
BUF_FOUND_A_BREAK = 100


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB"


def measure(folder: Path, command: list[str], exit_code: int, runs: int, stdin: Path = Path(os.devnull)) -> Cost:
    """The median time, and the median peak memory of the command's largest process."""
    seconds, megabytes = [], []
    for _ in range(runs):
        start = time.perf_counter()
        # A child of this script would count the script's own memory as its peak.
        timed = ["time", "--format=%M", *command]
        with stdin.open() as given:
            done = subprocess.run(
                timed, cwd=folder, stdin=given, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
            )
        seconds.append(time.perf_counter() - start)
        if done.returncode != exit_code:
            sys.exit(f"{' '.join(command)} exited with {done.returncode}, not {exit_code}:\n{done.stderr}")
        megabytes.append(int(done.stderr.split()[-1]) / 1024)
    return Cost(statistics.median(seconds), statistics.median(megabytes))


def in_turns(*measurements: Callable[[], Cost]) -> list[Cost]:
    """The median of each over five turns, so that a slow minute of the machine does not hit one program alone."""
    turns = [[take() for take in measurements] for _ in range(5)]
    return [
        Cost(statistics.median(cost.seconds for cost in own), statistics.median(cost.megabytes for cost in own))
        for own in zip(*turns, strict=True)
    ]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def beside_buf(evcompat: str, scratch: Path) -> None:
    subprocess.run(["npm", "install", "--silent", "--prefix", scratch, BUF_PACKAGE], check=True)
    # The package's own command is a Node.js wrapper, whose start-up is not buf's cost.
    buf = str(next(scratch.glob("node_modules/@bufbuild/buf-*/bin/buf")))
    folder = repositories.google_apis(scratch)
    header("Change", "evcompat", "buf", "Time, buf / evcompat", "Memory, buf / evcompat")
    for label, branch, narrowing in [
        ("One field", "one-field", []),
        ("Every file", "every-file", []),
        ("One field, buf given `--path`", "one-field", ["--path", repositories.RETYPED_FILE]),
    ]:
        breaks = branch == "one-field"
        subprocess.run(["git", "checkout", "--quiet", "--force", branch], cwd=folder, check=True)
        command = [buf, "breaking", "--against", ".git#branch=main", *narrowing]
        ours, theirs = in_turns(
            partial(measure, folder, [evcompat, "diff", "main", "HEAD"], int(breaks), 5),
            partial(measure, folder, command, BUF_FOUND_A_BREAK if breaks else 0, 1),
        )
        row(label, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}", f"{theirs.megabytes / ours.megabytes:.1f}")
    beside_reading(evcompat, folder, scratch)


def beside_reading(evcompat: str, folder: Path, scratch: Path) -> None:
    """The least that any program pays which looks at every file: git reads each blob of the two sides once."""
    listings = (["git", "ls-tree", "-r", "--object-only", side] for side in ("main", "one-field"))
    ids = [line for command in listings for line in subprocess.check_output(command, cwd=folder, text=True).split()]
    blobs = scratch / "blobs.txt"
    blobs.write_text("".join(f"{blob}\n" for blob in dict.fromkeys(ids)))
    ours, reading = in_turns(
        partial(measure, folder, [evcompat, "diff", "main", "one-field"], 1, 5),
        partial(measure, folder, ["git", "cat-file", "--batch"], 0, 5, blobs),
    )
    header("Change", "evcompat", "`git cat-file --batch`", "Time, evcompat / git")
    row("One field", ours, reading, f"{ours.seconds / reading.seconds:.1f}")


def one_among_many(evcompat: str, scratch: Path) -> None:
    read_all = ["sh", "-c", "git ls-tree -r --object-only change | git cat-file --batch"]
    header("Format", "evcompat", "git reads each file", "Time, evcompat / git")
    for name in ("JSON Schema", "Avro", "Catalog", "Markdown"):
        folder = repositories.one_broken_event(scratch, name, files=5_000)
        ours, reading = in_turns(
            partial(measure, folder, [evcompat, "diff", "main", "change"], 1, 3),
            partial(measure, folder, read_all, 0, 3),
        )
        row(name, ours, reading, f"{ours.seconds / reading.seconds:.1f}")


def in_source_code(evcompat: str, scratch: Path) -> None:
    folder = sources.service(scratch)
    without_code = scratch / "off.toml"
    without_code.write_text('code-events = "off"\n')
    bodies = [evcompat, "diff", "main", "bodies"]
    read_all = ["sh", "-c", "git ls-tree -r --object-only field | git cat-file --batch"]
    header("Change", "evcompat", "Beside", "Its cost", "Time ratio")
    for label, ours, exit_code, name, other in [
        ("Method bodies", bodies, 0, "evcompat with code off", [*bodies, "--config", str(without_code)]),
        ("One field", [evcompat, "diff", "main", "field"], 1, "git reads each file", read_all),
    ]:
        own, beside = in_turns(partial(measure, folder, ours, exit_code, 5), partial(measure, folder, other, 0, 5))
        row(label, own, name, beside, f"{own.seconds / beside.seconds:.1f}")


def beside_git(evcompat: str, scratch: Path) -> None:
    folder = repositories.monorepo(scratch)
    listing = measure(folder, ["git", "ls-tree", "-r", "change"], 0, 21)
    header("Change", "evcompat", "`git ls-tree -r`", "Time, evcompat / git")
    for label, branch in [("Code, and the layout of data", "change"), ("A value in a data file", "data")]:
        ours = measure(folder, [evcompat, "diff", "main", branch], 0, 21)
        row(label, ours, listing, f"{ours.seconds / listing.seconds:.1f}")


def growth(evcompat: str, scratch: Path) -> None:
    header("Format", "1,000 events", "10,000 events", "Time ratio", "Memory ratio")
    for name in repositories.FORMATS:
        folders = (repositories.broken_events(scratch, name, events) for events in (1_000, 10_000))
        few, many = (measure(folder, [evcompat, "diff", "main", "change"], 1, 5) for folder in folders)
        row(name, few, many, f"{many.seconds / few.seconds:.1f}", f"{many.megabytes / few.megabytes:.1f}")


def with_peers(evcompat: str, scratch: Path) -> None:
    alone, among = repositories.organisation(scratch, peers=40, events=200, code=sources.listener(20))
    fetching = measure(among, [evcompat, "sync", "main"], 0, 1)
    without, synced = (measure(folder, [evcompat, "diff", "main", "change"], 1, 31) for folder in (alone, among))
    header("No peers", "40 peers", "Time ratio", "The first `sync`")
    row(without, synced, f"{synced.seconds / without.seconds:.1f}", fetching)


def beside_a_loop(evcompat: str, scratch: Path) -> None:
    header("Commits that break an event", "`history`", "A loop of `diff`", "Time, loop / `history`")
    for label, every in [("One in four", 4), ("Every one", 1)]:
        folder = past.create(scratch, every)
        ours = measure(folder, [evcompat, "history", "main", "-n", str(past.COMMITS)], 0, 3)
        loop = measure(folder, ["sh", "-c", past.LOOP, evcompat, str(past.COMMITS)], 0, 1)
        row(label, ours, loop, f"{loop.seconds / ours.seconds:.1f}")


def beside_jq(evcompat: str, scratch: Path) -> None:
    folder = captures.contracts(scratch)
    few, many = (captures.envelopes(folder, events) for events in (100_000, 1_000_000))
    subprocess.run([sys.executable, "-m", "venv", scratch / "python"], check=True)
    python = str(scratch / "python" / "bin" / "python")
    subprocess.run([python, "-m", "pip", "install", "--quiet", JSONSCHEMA_PACKAGE], check=True)
    ours_few, ours, jq, tenth = in_turns(
        partial(measure, folder, [evcompat, "validate", str(few)], 0, 1),
        partial(measure, folder, [evcompat, "validate", str(many)], 0, 1),
        partial(measure, folder, ["jq", "-c", ".", str(many)], 0, 1),
        partial(measure, folder, [python, "-c", captures.PYTHON_VALIDATOR, str(few)], 0, 1),
    )
    header("A million envelopes", "Cost", "Time, against evcompat")
    row("evcompat", ours, "1.0")
    row("`jq -c .`", jq, f"{jq.seconds / ours.seconds:.1f}")
    whole = Cost(10 * tenth.seconds, tenth.megabytes)
    row("Python's `jsonschema`, from a tenth", whole, f"{whole.seconds / ours.seconds:.1f}")
    header("100,000 envelopes", "1,000,000 envelopes", "Time ratio", "Memory ratio")
    row(ours_few, ours, f"{ours.seconds / ours_few.seconds:.1f}", f"{ours.megabytes / ours_few.megabytes:.1f}")


def registry_page(evcompat: str, scratch: Path) -> None:
    subprocess.run(["npm", "install", "--silent", "--prefix", scratch, PLAYWRIGHT_PACKAGE], check=True)
    folders = {
        "As published": repositories.google_apis(scratch),
        "Without services": repositories.google_messages(scratch),
    }
    environment = {**os.environ, "NODE_PATH": str(scratch / "node_modules")}
    times = {"view": "First view", "key": "Median key", "firstKey": "First key", "slowestKey": "Slowest key"}
    header("Files", "Size", "Elements", *times.values())
    for label, folder in folders.items():
        page = scratch / f"{folder.name}.html"
        subprocess.run([evcompat, "registry", "main", "--output", page], cwd=folder, check=True)
        figures = json.loads(subprocess.check_output(["node", PROJECT / "bench" / "page.js", page], env=environment))
        size = f"{page.stat().st_size / 1e6:.1f} MB"
        row(label, size, f"{figures['elements']:,}", *(f"{figures[key]:,.1f} ms" for key in times))


def build() -> Path:
    target = PROJECT / "target"
    subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", target], cwd=PROJECT, check=True)
    return target / "release" / "evcompat"


def main() -> None:
    parts = {
        "buf": beside_buf,
        "one-field": one_among_many,
        "code": in_source_code,
        "monorepo": beside_git,
        "growth": growth,
        "peers": with_peers,
        "history": beside_a_loop,
        "validate": beside_jq,
        "page": registry_page,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, help="run one part")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build the repositories in this new folder")
    options = parser.parse_args()
    evcompat = os.path.abspath(os.environ.get("EVCOMPAT") or build())
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (options.keep or Path(temporary)).resolve()
        scratch.mkdir(exist_ok=True)
        for name in [options.only] if options.only else parts:
            parts[name](evcompat, scratch)


if __name__ == "__main__":
    main()
