"""Where the program comes from when it is not on PATH."""

from __future__ import annotations

import pytest
from conftest import ASSET, LAUNCHER, Shop

# Stands in for `cargo install --locked --path SOURCE --root ROOT`, which takes minutes.
CARGO = """#!/bin/sh
[ -f "$4/Cargo.lock" ] && mkdir -p "$6/bin" && cp "$0.built" "$6/bin/evcompat" && echo "cargo ran"
"""


@pytest.fixture
def bare(broken: Shop) -> Shop:
    (broken.tools / "evcompat").unlink()
    return broken


def install_cargo(shop: Shop) -> None:
    for name, content in [("cargo", CARGO.encode()), ("cargo.built", LAUNCHER)]:
        (shop.tools / name).write_bytes(content)
        (shop.tools / name).chmod(0o755)


@pytest.mark.parametrize("wants_login", [False, True])
def test_the_release_of_the_actions_own_ref_is_used(bare: Shop, wants_login: bool) -> None:
    bare.publish()
    bare.github.wants_login = wants_login
    assert bare.pull_request().code == 1


@pytest.mark.parametrize("wants_login", [False, True])
def test_a_release_that_fails_its_checksum_is_not_run(bare: Shop, wants_login: bool) -> None:
    bare.publish()
    bare.github.wants_login = wants_login
    bare.github.assets[ASSET] += b"\0"
    result = bare.pull_request()
    assert result.code == 2 and "does not match its checksum" in result.log


def test_a_release_that_the_token_cannot_read_is_built(bare: Shop) -> None:
    bare.publish()
    bare.github.wants_login = True
    install_cargo(bare)
    result = bare.pull_request(token="another")
    assert result.code == 1 and "login page" in result.log and "cargo ran" in result.log


def test_without_a_release_it_is_built_once_even_if_the_check_fails(bare: Shop) -> None:
    install_cargo(bare)
    results = [bare.pull_request(), bare.pull_request()]
    assert [(result.code, "cargo ran" in result.log) for result in results] == [(1, True), (1, False)]


def test_without_a_release_or_rust_it_says_what_is_missing(bare: Shop) -> None:
    result = bare.pull_request()
    assert result.code == 2 and "install Rust" in result.log
