"""Where the program comes from when it is not on PATH."""

from __future__ import annotations

import hashlib
import io
import tarfile

import pytest
from conftest import PROGRAM, Shop

ASSET = "/acme/evcompat/releases/download/v1.0.0/evcompat-x86_64-unknown-linux-musl.tar.gz"
# Stands in for `cargo install --locked --path SOURCE --root ROOT`, which takes minutes.
CARGO = """#!/bin/sh
[ -f "$4/Cargo.lock" ] && mkdir -p "$6/bin" && cp "$0.built" "$6/bin/evcompat" && echo "cargo ran"
"""
LAUNCHER = f'#!/bin/sh\nexec "{PROGRAM}" "$@"\n'.encode()


@pytest.fixture
def bare(broken: Shop) -> Shop:
    (broken.tools / "evcompat").unlink()
    return broken


def publish(shop: Shop) -> None:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo("evcompat")
        member.size = len(LAUNCHER)
        archive.addfile(member, io.BytesIO(LAUNCHER))
    checksum = f"{hashlib.sha256(packed.getvalue()).hexdigest()}  evcompat.tar.gz\n"
    shop.github.assets = {ASSET: packed.getvalue(), f"{ASSET}.sha256": checksum.encode()}


def test_the_release_of_the_actions_own_ref_is_used(bare: Shop) -> None:
    publish(bare)
    assert bare.pull_request().code == 1


def test_a_release_that_fails_its_checksum_is_not_run(bare: Shop) -> None:
    publish(bare)
    bare.github.assets[ASSET] += b"\0"
    result = bare.pull_request()
    assert result.code == 2 and "does not match its checksum" in result.log


def test_without_a_release_it_is_built_once_even_if_the_check_fails(bare: Shop) -> None:
    for name, content in [("cargo", CARGO.encode()), ("cargo.built", LAUNCHER)]:
        (bare.tools / name).write_bytes(content)
        (bare.tools / name).chmod(0o755)
    results = [bare.pull_request(), bare.pull_request()]
    assert [(result.code, "cargo ran" in result.log) for result in results] == [(1, True), (1, False)]


def test_without_a_release_or_rust_it_says_what_is_missing(bare: Shop) -> None:
    result = bare.pull_request()
    assert result.code == 2 and "install Rust" in result.log
