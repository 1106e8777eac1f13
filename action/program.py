"""Getting evcompat: from PATH, else from the Action's own release, else by building the Action's own source."""

from __future__ import annotations

import hashlib
import http.client
import io
import os
import re
import shutil
import subprocess
import tarfile
import urllib.parse
import urllib.request
from pathlib import Path

import runner

SOURCE = Path(__file__).resolve().parent.parent
NAME = "evcompat.exe" if os.name == "nt" else "evcompat"
TARGETS = {
    "Linux-X64": "x86_64-unknown-linux-musl",
    "Linux-ARM64": "aarch64-unknown-linux-musl",
    "macOS-X64": "x86_64-apple-darwin",
    "macOS-ARM64": "aarch64-apple-darwin",
    "Windows-X64": "x86_64-pc-windows-msvc",
}


def platform() -> str:
    return f"{os.environ['RUNNER_OS']}-{os.environ['RUNNER_ARCH']}"


def source_hash() -> str:
    digest = hashlib.sha256()
    for pattern in ["Cargo.*", "src/**/*", "templates/**/*"]:
        for path in filter(Path.is_file, sorted(SOURCE.glob(pattern))):
            digest.update(path.relative_to(SOURCE).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:24]


def own_program() -> Path:
    """A job may use two versions of the Action, so each has its own place."""
    return Path(os.environ["RUNNER_TEMP"], f"evcompat-{source_hash()}", "bin", NAME)


def locate() -> int:
    """Name the program, and give a cache key if it has yet to be restored or built."""
    program = Path(shutil.which("evcompat") or own_program())
    if not program.exists() and not download(program):
        # A program built against one C library may not start with an older one.
        runner.output("cache-key", f"evcompat-{platform()}-{os.environ.get('ImageOS', 'own')}-{source_hash()}")
    runner.output("program", str(program))
    return 0


def fetch(url: str) -> bytes:
    with urllib.request.urlopen(url, timeout=60) as response:
        return bytes(response.read())


def download(program: Path) -> bool:
    # Inside another composite action, `github.action_ref` is that one's. The folder's name is always our own.
    found = re.search("/_actions/([^/]+/[^/]+)/(.+)", Path(os.environ["GITHUB_ACTION_PATH"]).as_posix())
    target = TARGETS.get(platform())
    if not (found and target):
        return False
    repository, ref = found.groups()
    release = f"{os.environ['GITHUB_SERVER_URL']}/{repository}/releases/download/{urllib.parse.quote(ref)}"
    url = f"{release}/evcompat-{target}.tar.gz"
    try:
        checksum, packed = fetch(f"{url}.sha256"), fetch(url)
    except (OSError, http.client.HTTPException) as failure:
        runner.log(f"No release at {url} ({failure}), so evcompat is built from its source.")
        return False
    if checksum.split()[:1] != [hashlib.sha256(packed).hexdigest().encode()]:
        raise runner.CannotCheck(f"{url} does not match its checksum")
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        content = archive.extractfile(NAME) if NAME in archive.getnames() else None
        if content is None:
            raise runner.CannotCheck(f"{url} holds no {NAME}")
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_bytes(content.read())
    program.chmod(0o755)
    return True


def build() -> int:
    if not shutil.which("cargo"):
        raise runner.CannotCheck(
            "this ref of the Action has no release, and building it needs Rust; install Rust first"
        )
    root = own_program().parent.parent
    command = ["cargo", "install", "--locked", "--path", str(SOURCE), "--root", str(root)]
    if subprocess.run([*command, "--target-dir", str(root / "target")], check=False).returncode != 0:
        raise runner.CannotCheck("evcompat could not be built; the log above says why")
    return 0
