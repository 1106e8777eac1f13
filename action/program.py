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
from pathlib import Path

import home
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


def released(source: home.Home, name: str) -> bytes | None:
    """The archive, if the release has one that this job may read."""
    failures = []
    for read in [source.public_asset, source.private_asset]:
        try:
            checksum = re.match(rb"[0-9a-f]{64}\b", read(f"{name}.sha256"))
            if checksum is None:
                raise ValueError("the answer is no checksum, and may be a login page")
            packed = read(name)
        except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError) as failure:
            failures.append(str(failure))
            continue
        if checksum[0].decode() != hashlib.sha256(packed).hexdigest():
            raise runner.CannotCheck(f"{name} of {source.repository}@{source.ref} does not match its checksum")
        return packed
    runner.log(f"{source.repository}@{source.ref} gives no {name} ({'; '.join(failures)}), so evcompat is built.")
    return None


def download(program: Path) -> bool:
    source, target = home.find(), TARGETS.get(platform())
    name = f"evcompat-{target}.tar.gz"
    packed = released(source, name) if source and target else None
    if packed is None:
        return False
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        content = archive.extractfile(NAME) if NAME in archive.getnames() else None
        if content is None:
            raise runner.CannotCheck(f"{name} holds no {NAME}")
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_bytes(content.read())
    program.chmod(0o755)
    return True


def build() -> int:
    if not shutil.which("cargo"):
        raise runner.CannotCheck(
            "this ref of the Action has no release that the job can read, and building it needs Rust; "
            "use a release's tag, put evcompat on PATH, or install Rust first"
        )
    root = own_program().parent.parent
    command = ["cargo", "install", "--locked", "--path", str(SOURCE), "--root", str(root)]
    if subprocess.run([*command, "--target-dir", str(root / "target")], check=False).returncode != 0:
        raise runner.CannotCheck("evcompat could not be built; the log above says why")
    return 0
