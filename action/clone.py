"""The checked-out repository, into which only what a comparison needs is fetched."""

from __future__ import annotations

import base64
import os
import re
import subprocess
from pathlib import Path

from runner import CannotCheck

DEEPENINGS = ["--deepen=32", "--deepen=512", "--unshallow"]


class Clone:
    def __init__(self, folder: Path, token: str) -> None:
        if not folder.is_dir():
            raise CannotCheck(f"the working directory {folder} does not exist")
        self.folder = folder
        self.environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
        self.environment.pop("INPUT_TOKEN", None)
        found = self.attempt("rev-parse", "HEAD")
        if found.returncode != 0:
            raise CannotCheck(f"run actions/checkout first; git says: {found.stderr.strip()}")
        self.head = found.stdout.strip()
        self.remote = "origin"
        self.authorise(token)

    def distrust(self, fork: str) -> None:
        """If a pull request's fork is checked out, take branches from the workflow's own repository."""
        own, origin = os.environ["GITHUB_REPOSITORY"], self.ask("config", "remote.origin.url")
        if fork != own and re.search(f"[/:]{re.escape(fork)}(.git)?/?$", origin, re.IGNORECASE):
            self.remote = f"{os.environ['GITHUB_SERVER_URL']}/{own}"

    def authorise(self, token: str) -> None:
        """Lend git the token, unless the checkout left its own: a server refuses two."""
        server = os.environ["GITHUB_SERVER_URL"] + "/"
        if token and not self.ask("config", "--get-urlmatch", "http.extraheader", server):
            index = int(self.environment.get("GIT_CONFIG_COUNT", "0"))
            credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            self.environment["GIT_CONFIG_COUNT"] = str(index + 1)
            self.environment[f"GIT_CONFIG_KEY_{index}"] = f"http.{server}.extraheader"
            self.environment[f"GIT_CONFIG_VALUE_{index}"] = f"Authorization: basic {credentials}"

    def execute(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, errors="replace", check=False
        )

    def attempt(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return self.execute("git", *arguments)

    def ask(self, *arguments: str) -> str:
        """Git's answer, or nothing if it says no."""
        done = self.attempt(*arguments)
        return done.stdout.strip() if done.returncode == 0 else ""

    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def commit(self, name: str) -> str:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def parents(self) -> list[str]:
        """Read from the commit itself, since `HEAD^` fails at depth 1."""
        header = self.ask("cat-file", "commit", self.head).split("\n\n")[0]
        return [line.split()[1] for line in header.splitlines() if line.startswith("parent ")]

    def fetch(self, depth: str, *refs: str) -> None:
        # A depth would make a whole clone shallow.
        options = [depth] if self.is_shallow() else []
        done = self.attempt(
            "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *options, "--", self.remote, *refs
        )
        if done.returncode != 0:
            raise CannotCheck(f"could not fetch {' '.join(refs)}: {done.stderr.strip()}")

    def obtain(self, name: str) -> str:
        """The commit that a branch, tag or id names, which is fetched if the clone lacks it."""
        if name.startswith(("-", "+")) or ":" in name:
            raise CannotCheck(f"`{name}` is no branch, tag or commit")
        known = self.commit(name)
        if known and (self.remote == "origin" or known == name):
            return known
        if "~" in name or "^" in name:
            self.obtain(name.replace("^", "~").split("~")[0])
            self.fetch("--unshallow", self.head)
            return self.commit(name) or name
        self.fetch("--depth=1", name.removeprefix("origin/"))
        return self.commit("FETCH_HEAD")

    def merge_base(self, base: str) -> str:
        """Deepen both histories until the merge base is certain."""
        for deepening in DEEPENINGS:
            found = self.ask("merge-base", base, self.head)
            # A history that is cut off above the commit found may hide a nearer one.
            certain = found and not self.ask("rev-list", "--max-parents=0", base, self.head, f"^{found}")
            if certain or not self.is_shallow():
                break
            self.fetch(deepening, base, self.head)
        return self.ask("merge-base", base, self.head)

    def fetch_releases(self) -> None:
        # Forced, since actions/checkout stores an annotated tag as a plain one.
        self.fetch("--unshallow", self.head, "+refs/tags/*:refs/tags/*")
