"""Fetching the peers that the base lists. A change must not choose where the job connects to."""

from __future__ import annotations

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import runner
from clone import Clone


@dataclass
class Synced:
    # What `diff` then needs, to do without the peers that were not fetched.
    diff_options: list[str] = field(default_factory=list)
    failure: str = ""


def sync(clone: Clone, bases: list[str], config_ref: str) -> Synced:
    """A failure is for the check to judge, which knows whether the change could hurt a peer that is gone."""
    program, config = os.environ["PROGRAM"], runner.given("config")
    # A program on PATH may be from a release that has no peers.
    if clone.execute(program, "sync", "--help").returncode != 0:
        return Synced()
    is_the_workflows = bool(config) and not clone.ask("ls-tree", "HEAD", "--", config)
    synced = Synced([] if is_the_workflows else ["--skip-new-peers"])
    for commit in bases:
        if config_ref:
            source = [f"--config-ref={config_ref}"]
        elif config:
            source = [f"--config={config if is_the_workflows else copy_at(clone, commit, config)}"]
        else:
            source = []
        done = clone.execute(
            program, "sync", *source, commit, token=runner.given("peer-token") or runner.given("token")
        )
        if ": " in done.stdout:
            runner.log(done.stdout)
        if done.returncode != 0:
            synced.failure += done.stderr or f"`evcompat sync` ended with the code {done.returncode}\n"
    return synced


def copy_at(clone: Clone, commit: str, path: str) -> Path:
    """The file as that commit has it, or an empty one."""
    copy = Path(tempfile.mkdtemp(prefix="evcompat-config-", dir=os.environ["RUNNER_TEMP"]), "evcompat.toml")
    relative = Path(os.path.relpath(clone.folder / path, clone.folder)).as_posix()
    copy.write_text(clone.ask("show", f"{commit}:./{relative}"), encoding="utf-8")
    return copy
