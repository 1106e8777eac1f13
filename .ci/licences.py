"""Fails if a crate that goes into the program, on any platform, has no licence that deny.toml allows."""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parent.parent
TREE = ["cargo", "tree", "--locked", "--edges=no-dev", "--target=all", "--prefix=none", "--format={p}|{l}|"]


def is_allowed(expression: str, allowed: list[str]) -> bool:
    """Takes an SPDX expression, in which AND binds tighter than OR. Older crates write `/` for OR."""
    if group := re.search(r"\(([^()]*)\)", expression):
        verdict = allowed[0] if is_allowed(group[1], allowed) else "refused"
        return is_allowed(expression.replace(group[0], f" {verdict} "), allowed)
    choices = re.split(" OR |/", expression)
    return any(all(name.strip() in allowed for name in choice.split(" AND ")) for choice in choices)


def main() -> int:
    allowed = tomllib.loads((ROOT / "deny.toml").read_text())["licenses"]["allow"]
    lines = subprocess.check_output(TREE, cwd=ROOT, text=True).splitlines()
    licences = {crate: expression for crate, expression, _ in (line.rsplit("|", 2) for line in lines)}
    refused = {crate: expression for crate, expression in licences.items() if not is_allowed(expression, allowed)}
    for crate, expression in refused.items():
        print(f"error: {crate} has the licence `{expression}`, which deny.toml does not allow", file=sys.stderr)
    print(f"licences: {len(licences)} crates, {len(refused)} refused")
    return 1 if refused else 0


if __name__ == "__main__":
    sys.exit(main())
