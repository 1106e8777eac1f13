#!/usr/bin/env python3
"""Takes built programs, and gives an npm package for each platform and the `evcompat` package that picks one."""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parent.parent
LICENCES = {name: ROOT / name for name in ["LICENSE-APACHE", "LICENSE-MIT"]}
# Node's `process.platform` and `process.arch`. The release's Linux programs are static, so the C library is no matter.
PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"]


def common_fields(repository: str | None) -> dict[str, Any]:
    crate = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
    fields = {key: crate[key] for key in ["version", "description", "license"]}
    if repository:
        fields["repository"] = {"type": "git", "url": f"git+{repository}.git"}
    return fields


def pack(manifest: dict[str, Any], files: dict[str, Path], out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
        for name, source in (files | LICENCES).items():
            shutil.copyfile(source, folder / name)
            (folder / name).chmod(0o755 if name.startswith("evcompat") else 0o644)
        command = [shutil.which("npm") or "npm", "pack", "--loglevel=warn", f"--pack-destination={out.resolve()}"]
        subprocess.run(command, cwd=folder, check=True)


def pack_program(platform: str, program: Path, common: dict[str, Any], out: Path) -> None:
    system, processor = platform.split("-")
    # Yarn would otherwise keep the program inside a zip file, where it cannot run.
    manifest = {"name": f"@evcompat/{platform}", **common, "os": [system], "cpu": [processor], "preferUnplugged": True}
    pack(manifest, {"evcompat.exe" if system == "win32" else "evcompat": program}, out)


def pack_launcher(common: dict[str, Any], out: Path) -> None:
    manifest = {
        "name": "evcompat",
        **common,
        "bin": {"evcompat": "evcompat.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {f"@evcompat/{platform}": common["version"] for platform in PLATFORMS},
    }
    pack(manifest, {"evcompat.js": ROOT / "npm/evcompat.js", "README.md": ROOT / "README.md"}, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the folder for the packages")
    parser.add_argument("--repository", help="its URL, which npm asks of a trusted publisher's packages")
    for platform in PLATFORMS:
        parser.add_argument(f"--{platform}", dest=platform, type=Path, metavar="PROGRAM")
    arguments = parser.parse_args()
    programs = {platform: path for platform in PLATFORMS if (path := getattr(arguments, platform))}
    if not programs:
        parser.error("give the program of at least one platform")
    for path in programs.values():
        if not path.is_file():
            parser.error(f"{path} is no file")

    arguments.out.mkdir(parents=True, exist_ok=True)
    common = common_fields(arguments.repository)
    for platform, path in programs.items():
        pack_program(platform, path, common, arguments.out)
    pack_launcher(common, arguments.out)


if __name__ == "__main__":
    main()
