"""Writes the first inputs of a fuzz target, from the test data and the examples. Usage: seeds.py TARGET FOLDER"""

from __future__ import annotations

import contextlib
import hashlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Template

import tomllib

PROJECT = Path(__file__).resolve().parent.parent


def changed_files() -> Iterator[tuple[str, str, str]]:
    """The name, the old text and the new text of each file."""
    for folder in ("testdata", "examples", "fuzz/contracts"):
        for path in filter(Path.is_file, (PROJECT / folder).rglob("*")):
            successor = Path(path.as_posix().replace("/old/", "/new/"))
            yield path.name, text_of(path), text_of(successor if successor.is_file() else path)
    for path in (PROJECT / "testdata" / "scenarios").glob("*.toml"):
        scenarios = tomllib.loads(text_of(path))
        for case in scenarios["case"]:
            files = dict(scenarios.get("files", {}))
            for step in case.get("base", []) + case.get("head", []) + case.get("uncommitted", []):
                if step[0] in ("write", "append", "edit"):
                    old = files.get(step[1], "")
                    files[step[1]] = new = after(step, old)
                    yield step[1], old or new, new


def serialized_types() -> Iterator[tuple[str, str, str]]:
    """The same for the cases that are held to the real serializers."""
    for path in (PROJECT / "testdata" / "serializers").glob("*.toml"):
        suite = tomllib.loads(text_of(path))
        for case in suite["case"]:
            text = Template(suite["template"]).safe_substitute({"unit": "unit"} | suite.get("defaults", {}) | case)
            old, new = (re.sub("(?s)«(.*?)→(.*?)»", side, text) for side in (r"\1", r"\2"))
            yield suite["file"], old, new


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def after(step: list[str], text: str) -> str:
    if step[0] == "edit":
        return text.replace(step[2], step[3], 1)
    return text + step[2] if step[0] == "append" else step[2]


def seeds(target: str) -> Iterator[str]:
    for name, old, new in (*changed_files(), *serialized_types()):
        if name.endswith(f".{target}"):
            yield f"{old}\0{new}"
        elif target == "capture" and name.startswith("capture"):
            yield new
        elif target == "payload" and name.startswith("capture"):
            for line in new.splitlines():
                with contextlib.suppress(ValueError, KeyError, TypeError):
                    payload = json.loads(line)["payload"]
                    yield payload if isinstance(payload, str) else json.dumps(payload)


def main() -> None:
    target, folder = sys.argv[1:]
    found = {seed.encode() for seed in seeds(target)}
    if not found:
        sys.exit(f"no test data fits the target {target}")
    for seed in found:
        (Path(folder) / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main()
