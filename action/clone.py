"""The checked-out repository, into which only what a comparison needs is fetched."""

from __future__ import annotations

import base64
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from runner import CannotCheck

DEEPENINGS = ["--deepen=32", "--deepen=512", "--unshallow"]
COMMIT_ID = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
# The first with `GIT_CONFIG_GLOBAL`. The token needs `GIT_CONFIG_COUNT`, of 2.31.
OLDEST_GIT = (2, 32)


def complaint_about_git() -> str:
    """Nothing if git is recent enough."""
    needed = "the Action needs git {}.{} or later".format(*OLDEST_GIT)
    if not shutil.which("git"):
        return f"{needed} on PATH"
    said = subprocess.run(["git", "--version"], capture_output=True, errors="replace", check=False).stdout
    found = re.search(r"(\d+)\.(\d+)\S*", said)
    return f"{needed}, and this is git {found[0]}" if found and (int(found[1]), int(found[2])) < OLDEST_GIT else ""


def global_configurations() -> list[Path]:
    """The user's own files, in the order in which git reads them."""
    if "GIT_CONFIG_GLOBAL" in os.environ:
        return [Path(os.environ["GIT_CONFIG_GLOBAL"] or os.devnull).absolute()]
    home = Path(os.environ.get("HOME") or os.path.expanduser("~"))
    return [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git/config"), home / ".gitconfig"]


def with_token(environment: dict[str, str], token: str) -> dict[str, str]:
    """Git then sends the token to the workflow's own server alone, in place of any other header for it."""
    credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    first = int(environment.get("GIT_CONFIG_COUNT", "0"))
    added = {"GIT_CONFIG_COUNT": str(first + 2)}
    for index, header in enumerate(["", f"Authorization: basic {credentials}"], first):
        added[f"GIT_CONFIG_KEY_{index}"] = f"http.{os.environ['GITHUB_SERVER_URL']}/.extraheader"
        added[f"GIT_CONFIG_VALUE_{index}"] = header
    return {**environment, **added}


class Clone:
    def __init__(self, folder: Path, token: str) -> None:
        if not folder.is_dir():
            raise CannotCheck(f"the working directory {folder} does not exist")
        self.folder = folder
        self.environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
        self.environment.pop("INPUT_TOKEN", None)
        self.environment.pop("INPUT_PEER_TOKEN", None)
        self.trust_workspace()
        found = self.attempt("rev-parse", "HEAD")
        if found.returncode != 0:
            raise CannotCheck(f"run actions/checkout first; git says: {found.stderr.strip()}")
        self.head = found.stdout.strip()
        self.remotes = self.ask("remote").splitlines()
        self.remote_name = "origin" if "origin" in self.remotes or not self.remotes else self.remotes[0]
        # Where the workflow's own repository is fetched from: a remote's name, or a URL.
        self.remote = self.remote_name
        self.authorise(token)

    def trust_workspace(self) -> None:
        """In a container the checkout is another user's, which git refuses unless it is a `safe.directory`.

        Before 2.38, git takes that from no variable, so it gets a global file of ours that includes the user's.
        """
        own = Path(tempfile.mkdtemp(prefix="evcompat-git-", dir=os.environ["RUNNER_TEMP"]), "config")
        workspace, folder = Path(os.environ["GITHUB_WORKSPACE"]).resolve(), self.folder.resolve()
        trusted = [folder, *(parent for parent in folder.parents if parent.is_relative_to(workspace))]
        for key, paths in [("include.path", global_configurations()), ("safe.directory", trusted)]:
            for path in paths:
                self.attempt("config", "--file", str(own), "--add", key, path.as_posix())
        self.environment["GIT_CONFIG_GLOBAL"] = str(own)

    def distrust(self, fork: str) -> None:
        """If a pull request's fork is checked out, take branches from the workflow's own repository."""
        own, url = os.environ["GITHUB_REPOSITORY"], self.ask("config", f"remote.{self.remote_name}.url")
        if fork != own and re.search(f"[/:]{re.escape(fork)}(.git)?/?$", url, re.IGNORECASE):
            self.remote = f"{os.environ['GITHUB_SERVER_URL']}/{own}"

    def authorise(self, token: str) -> None:
        """Lend git the token, unless the checkout left its own: a server refuses two."""
        server = os.environ["GITHUB_SERVER_URL"] + "/"
        if token and not self.ask("config", "--get-urlmatch", "http.extraheader", server):
            self.environment = with_token(self.environment, token)

    def execute(self, *command: str, token: str = "", feed: str = "") -> subprocess.CompletedProcess[str]:
        environment = with_token(self.environment, token) if token else self.environment
        return subprocess.run(
            command, cwd=self.folder, env=environment, input=feed, capture_output=True, errors="replace", check=False
        )

    def attempt(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return self.execute("git", *arguments)

    def ask(self, *arguments: str) -> str:
        """Git's answer, or nothing if it says no."""
        done = self.attempt(*arguments)
        return done.stdout.strip() if done.returncode == 0 else ""

    def insist(self, *arguments: str, feed: str = "") -> str:
        """Git's answer, without which there is no verdict."""
        done = self.execute("git", *arguments, feed=feed)
        if done.returncode != 0:
            raise CannotCheck(f"`git {arguments[0]}` failed: {done.stderr.strip()}")
        return done.stdout

    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def commit(self, name: str) -> str:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def parents(self, commit: str) -> list[str]:
        """Read from the commit itself, since `HEAD^` fails at depth 1."""
        header = self.ask("cat-file", "commit", commit).split("\n\n")[0]
        return [line.split()[1] for line in header.splitlines() if line.startswith("parent ")]

    def fetch(self, depth: str, *refs: str, remote: str = "") -> None:
        # A depth would make a whole clone shallow.
        options = [depth] if self.is_shallow() else []
        done = self.attempt(
            "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *options, "--", remote or self.remote, *refs
        )
        if done.returncode != 0:
            raise CannotCheck(f"could not fetch {' '.join(refs)}: {done.stderr.strip()}")

    def obtain(self, name: str) -> str:
        """The commit that a branch, tag or id names, which is fetched if the clone lacks it."""
        if name.startswith(("-", "+", "~", "^")) or ":" in name:
            raise CannotCheck(f"`{name}` is no branch, tag or commit")
        plain = re.split("[~^]", name)[0]
        tip = self.tip(plain)
        wanted = tip + name.removeprefix(plain)
        if not self.commit(wanted):
            self.fetch("--unshallow", tip)
        if not (found := self.commit(wanted)):
            raise CannotCheck(f"`{name}` is no branch, tag or commit")
        return found

    def tip(self, name: str) -> str:
        """The remote is asked where a branch is now, since a reused workspace has the refs of earlier jobs."""
        if name == "HEAD":
            return self.head
        if COMMIT_ID.fullmatch(name):
            return self.commit(name) or self.fetched(self.remote, name)
        if self.remotes:
            remote, refs = self.meanings(name)
            listed = self.listed(remote, refs)
            for ref in refs:
                if ref in listed:
                    return self.commit(listed[ref]) or self.fetched(remote, ref)
        return self.made_by_the_job(name)

    def meanings(self, name: str) -> tuple[str, list[str]]:
        """The remote to ask, and the refs that the name may stand for there, a branch before a tag."""
        short = name.removeprefix("refs/remotes/")
        for remote in [*self.remotes, "origin"]:
            if short.startswith(f"{remote}/"):
                branch = short.removeprefix(f"{remote}/")
                place = self.remote if remote in (self.remote_name, "origin") else remote
                return place, [branch if branch == "HEAD" else f"refs/heads/{branch}"]
        if name.startswith("refs/"):
            return self.remote, [name]
        return self.remote, [f"refs/heads/{name}", f"refs/tags/{name}", f"refs/{name}"]

    def listed(self, remote: str, refs: list[str]) -> dict[str, str]:
        done = self.attempt("ls-remote", "--", remote, *refs)
        if done.returncode != 0:
            raise CannotCheck(f"could not look up {refs[0]}: {done.stderr.strip()}")
        return {ref: commit for commit, ref in (line.split("\t") for line in done.stdout.splitlines())}

    def fetched(self, remote: str, ref: str) -> str:
        self.fetch("--depth=1", ref, remote=remote)
        return self.commit("FETCH_HEAD")

    def made_by_the_job(self, name: str) -> str:
        """A short id, or a ref that an earlier step made. A fork's ref, or a deleted branch's remains, will not do."""
        full_name = self.ask("rev-parse", "--verify", "--quiet", "--symbolic-full-name", name)
        found = self.commit(name)
        if not found or self.remote != self.remote_name or (self.remotes and full_name.startswith("refs/remotes/")):
            raise CannotCheck(f"the repository has no branch, tag or commit `{name}`")
        return found

    def merge_base(self, base: str, head: str) -> str:
        """Deepen both histories until the merge base is certain."""
        for deepening in DEEPENINGS:
            found = self.ask("merge-base", base, head)
            # A history that is cut off above the commit found may hide a nearer one.
            certain = found and not self.ask("rev-list", "--max-parents=0", base, head, f"^{found}")
            if certain or not self.is_shallow():
                break
            self.fetch(deepening, base, head)
        return self.ask("merge-base", base, head)
