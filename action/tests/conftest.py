"""A local origin, and jobs that check it out at depth 1 as actions/checkout does."""

from __future__ import annotations

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import composite
import pytest
from github_mock import TOKEN, GitHub

PROGRAM = Path(os.environ.get("EVCOMPAT", composite.ACTION / "target/debug/evcompat"))
LAUNCHER = f'#!/bin/sh\nexec "{PROGRAM}" "$@"\n'.encode()
ASSET = "evcompat-x86_64-unknown-linux-musl.tar.gz"
GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "test" for role in ["AUTHOR", "COMMITTER"]},
    **{f"GIT_{role}_EMAIL": "test@example.com" for role in ["AUTHOR", "COMMITTER"]},
}


def git(folder: Path, *arguments: str) -> str:
    environment = {"PATH": os.environ["PATH"], **GIT_ENVIRONMENT}
    return subprocess.check_output(["git", *arguments], cwd=folder, env=environment, text=True).strip()


def changed(result: composite.Result) -> list[str]:
    assert result.outputs["report"], result.log
    return [event["name"] for event in json.loads(Path(result.outputs["report"]).read_text())["events"]]


def message(name: str, fields: str) -> str:
    return f'syntax = "proto3";\n// @event shop.{name}.v1\nmessage {name} {{\n  {fields}\n}}\n'


class Shop:
    """The repository acme/shop, with the events `paid` and `sent` on main."""

    def __init__(self, scratch: Path, github: GitHub) -> None:
        self.scratch, self.github = scratch, github
        self.origin, self.tools, self.cache = (scratch / name for name in ["origin", "tools", "cache"])
        for folder in [self.origin, self.tools, self.cache]:
            folder.mkdir()
        # Only these are on PATH, so that the machine's own cargo or evcompat plays no part.
        for tool in ["bash", "sh", "git", "cp", "mkdir"]:
            (self.tools / tool).symlink_to(shutil.which(tool) or tool)
        (self.tools / "python3").symlink_to(sys.executable)
        (self.tools / "evcompat").symlink_to(PROGRAM)
        self.action = scratch / "_actions/acme/evcompat/v1.0.0"
        self.action.parent.mkdir(parents=True)
        self.action.symlink_to(composite.ACTION)
        # The repository that jobs check out, if that is not the origin.
        self.fork: Path | None = None
        # What the runner or earlier steps leave: variables, and work on the checkout.
        self.variables: dict[str, str] = {}
        self.after_checkout: list[str] = []
        self.git("init", "--quiet", "--initial-branch=main")
        self.set_fields("sent", "int32 weight = 1;")
        self.first = self.set_fields("paid", "int32 amount = 1;")

    def git(self, *arguments: str) -> str:
        return git(self.origin, *arguments)

    def commit(self, path: str, text: str) -> str:
        (self.origin / path).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=change")
        return self.git("rev-parse", "HEAD")

    def set_fields(self, event: str, fields: str) -> str:
        return self.commit(f"{event}.proto", message(event, fields))

    def switch(self, branch: str, start: str | None = None) -> None:
        self.git("checkout", "--quiet", *(["-B", branch, start] if start else [branch]))

    def move_main(self, commits: int) -> None:
        """Someone else breaks `sent` on main, and work goes on."""
        self.switch("main")
        self.set_fields("sent", "string weight = 1;")
        for number in range(commits):
            self.commit("notes.txt", str(number))
        self.switch("change")

    def pull_request(
        self, checkout: str = "refs/pull/7/merge", name: str = "pull_request", **inputs: str
    ) -> composite.Result:
        """From `change` into main. The payload's base is the first commit, however far main has moved."""
        self.git("checkout", "--quiet", "--detach", "refs/heads/main")
        self.git("merge", "--quiet", "--no-ff", "--no-edit", "change")
        self.git("update-ref", "refs/pull/7/merge", "HEAD")
        self.switch("change")
        head, base = {"sha": self.git("rev-parse", "change")}, {"ref": "main", "sha": self.first}
        head["repo"] = {"full_name": "stranger/shop" if self.fork else "acme/shop"}
        ref = "refs/heads/main" if name == "pull_request_target" else "refs/pull/7/merge"
        return self.job(name, ref, {"pull_request": {"number": 7, "head": head, "base": base}}, checkout, **inputs)

    def job(self, name: str, ref: str, payload: dict[str, Any], checkout: str = "", **inputs: str) -> composite.Result:
        temporary = Path(tempfile.mkdtemp(dir=self.scratch))
        self.workspace = temporary / "workspace"
        git(temporary, "init", "--quiet", "workspace")
        git(self.workspace, "remote", "add", "origin", (self.fork or self.origin).as_uri())
        git(self.workspace, "config", f"url.{self.origin.as_uri()}.insteadOf", f"{self.github.url}/acme/shop")
        wanted = checkout or ref
        local = wanted.replace("refs/heads/", "refs/remotes/origin/").replace("refs/pull/", "refs/remotes/pull/")
        commit = git(self.fork or self.origin, "rev-parse", f"{wanted}^{{commit}}")
        git(self.workspace, "fetch", "--quiet", "--no-tags", "--depth=1", "origin", f"+{commit}:{local}")
        git(self.workspace, "checkout", "--quiet", "--detach", local)
        for command in self.after_checkout:
            git(self.workspace, *command.split())

        event = temporary / "event.json"
        event.write_text(json.dumps({"ref": ref, "repository": {"default_branch": "main"}, **payload}))
        environment = {
            **GIT_ENVIRONMENT,
            "PATH": str(self.tools),
            "GITHUB_ACTION_PATH": str(self.action),
            "GITHUB_API_URL": self.github.url,
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(event),
            "GITHUB_JOB": "contracts",
            "GITHUB_WORKFLOW": "CI",
            "GITHUB_REF": ref,
            "GITHUB_SHA": self.git("rev-parse", f"{ref}^{{commit}}"),
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_WORKSPACE": str(self.workspace),
            "RUNNER_OS": "Linux",
            "RUNNER_ARCH": "X64",
            "RUNNER_TEMP": str(temporary),
            **self.variables,
        }
        environment = {variable: value for variable, value in environment.items() if value}
        named = {key.replace("_", "-"): value for key, value in inputs.items()}
        result = composite.run(named, {"token": TOKEN}, environment, self.cache)
        assert "Traceback" not in result.log and TOKEN not in result.log, result.log
        return result

    def publish(self) -> None:
        """Gives the Action's own ref a release, whose program is the one under test."""
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            member = tarfile.TarInfo("evcompat")
            member.size, member.mode = len(LAUNCHER), 0o755
            archive.addfile(member, io.BytesIO(LAUNCHER))
        checksum = f"{hashlib.sha256(packed.getvalue()).hexdigest()}  {ASSET}\n"
        self.github.assets = {ASSET: packed.getvalue(), f"{ASSET}.sha256": checksum.encode()}

    def stand_in(self, tool: str, lines: str) -> None:
        """Runs these lines of shell before the real tool."""
        place = self.tools / tool
        real = place.readlink()
        place.unlink()
        place.write_text(f'#!/bin/sh\n{lines}\nexec "{real}" "$@"\n')
        place.chmod(0o755)

    def commits_fetched(self) -> int:
        kinds = git(self.workspace, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
        return kinds.split().count("commit")


@pytest.fixture
def shop(tmp_path: Path) -> Iterator[Shop]:
    with GitHub() as github:
        yield Shop(tmp_path, github)
        github.shutdown()


@pytest.fixture
def broken(shop: Shop) -> Shop:
    """The branch `change` retypes the amount."""
    shop.switch("change", "main")
    shop.set_fields("paid", "string amount = 1;")
    return shop
