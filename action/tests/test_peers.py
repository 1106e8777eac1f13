"""The peers of the base are fetched, and no others."""

from __future__ import annotations

import base64
import shutil

import pytest
from conftest import Shop, git
from github_mock import TOKEN, GitHub

READS_THE_AMOUNT = '[[consumes]]\nevent = "shop.paid.v1"\nfields = ["amount"]\n'
WAIVER = '[[waiver]]\nrule = "major-bump-required"\nevent = "shop.paid"\nreason = "Nobody reads it."\n'


def listing(url: str) -> str:
    return f'[[peer]]\nname = "ledger"\nurl = "{url}"\n'


def ledger(shop: Shop) -> str:
    folder = shop.scratch / "ledger"
    git(shop.scratch, "init", "--quiet", "ledger")
    (folder / "evcompat.toml").write_text(READS_THE_AMOUNT)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=start")
    return folder.as_uri()


def change(shop: Shop, before: str, after: str, path: str = "evcompat.toml") -> None:
    shop.commit(path, before)
    shop.switch("change", "main")
    shop.commit(path, after)


@pytest.mark.parametrize("checkout", ["refs/pull/7/merge", "refs/heads/change"])
def test_a_waived_break_names_the_peer_that_the_change_drops(shop: Shop, checkout: str) -> None:
    change(shop, listing(ledger(shop)), WAIVER)
    shop.set_fields("paid", "string amount = 1;")
    assert shop.pull_request(checkout).code == 1
    [comment] = shop.github.bodies()
    assert "consumer-broken" in comment and "ledger:evcompat.toml:2" in comment
    assert f"ledger at {git(shop.scratch / 'ledger', 'rev-parse', 'HEAD')[:10]}" in comment


@pytest.mark.parametrize("path", ["evcompat.toml", "gate.toml"])
def test_a_peer_that_the_change_adds_is_not_fetched(shop: Shop, path: str) -> None:
    change(shop, "", 'extends = "ledger:policy.toml"\n' + listing(f"{shop.github.url}/acme/ledger"), path)
    result = shop.pull_request(config="" if path == "evcompat.toml" else path)
    assert result.code == 0 and "count once the change is merged: ledger" in result.summary
    assert shop.github.git_requests == []


@pytest.mark.parametrize("peer_token", ["", "token-for-peers"])
def test_the_token_goes_once_to_the_workflows_own_server(shop: Shop, peer_token: str) -> None:
    peer = listing(f"{shop.github.url}/acme/ledger")
    change(shop, peer, peer + "# A remark.\n")
    result = shop.pull_request(peer_token=peer_token)
    assert "ledger could not be fetched" in result.summary
    credentials = base64.b64encode(f"x-access-token:{peer_token or TOKEN}".encode()).decode()
    assert set(map(tuple, shop.github.git_requests)) == {(f"basic {credentials}",)}


def test_the_token_goes_to_no_other_host(shop: Shop) -> None:
    with GitHub() as other:
        change(shop, listing(f"{other.url}/acme/ledger"), "")
        shop.pull_request(peer_token="token-for-peers")
        other.shutdown()
    assert other.git_requests and not any(other.git_requests)


def test_a_peer_that_is_gone_can_be_dropped_but_not_with_a_break(shop: Shop) -> None:
    change(shop, listing((shop.scratch / "gone").as_uri()), WAIVER)
    assert shop.pull_request().code == 0
    shop.set_fields("paid", "string amount = 1;")
    assert shop.pull_request().code == 2


def test_an_earlier_copy_is_not_passed_off_as_fresh(shop: Shop) -> None:
    peer = listing(ledger(shop))
    change(shop, peer, peer)
    shop.set_fields("paid", "int32 amount = 1; string note = 2;")
    assert "out of date" not in shop.pull_request().summary
    commit = git(shop.scratch / "ledger", "rev-parse", "HEAD")[:10]
    shutil.rmtree(shop.scratch / "ledger")
    shop.stand_in("evcompat", f'[ -e .git/evcompat ] || cp -R "{shop.workspace}/.git/evcompat" .git')
    result = shop.pull_request()
    [annotation], [comment] = result.commands(), shop.github.bodies()
    assert result.code == 0 and annotation.startswith("::warning")
    for text in [annotation, result.summary, comment]:
        assert "may be out of date" in text and f"ledger could not be fetched, and stays at {commit}" in text


def test_a_sync_that_stops_without_a_word_is_reported(shop: Shop) -> None:
    shop.switch("change", "main")
    shop.commit("code.txt", "")
    shop.stand_in("evcompat", '[ "$1" != sync ] || [ "$2" = --help ] || exit 137')
    result = shop.pull_request()
    assert result.code == 0 and "`evcompat sync` ended with the code 137" in result.summary


def test_the_policy_is_a_floor(shop: Shop) -> None:
    change(shop, '[rules]\nmajor-bump-required = "off"\n', '[rules]\nmajor-bump-required = "off"\n')
    shop.set_fields("paid", "string amount = 1;")
    (floor := shop.scratch / "floor.toml").write_text("")
    assert (shop.pull_request().code, shop.pull_request(policy=str(floor)).code) == (0, 1)


def test_a_peer_that_is_gone_stops_only_a_change_that_could_hurt_it(shop: Shop) -> None:
    peer = listing((shop.scratch / "gone").as_uri())
    change(shop, peer, peer)
    shop.set_fields("paid", "int32 amount = 1; string note = 2;")
    result = shop.pull_request(fail_on="warning")
    assert result.code == 0 and "ledger could not be fetched" in result.summary
    shop.commit("evcompat.toml", peer + WAIVER)
    shop.set_fields("paid", "string amount = 1;")
    result = shop.pull_request()
    assert result.code == 2 and "ledger could not be fetched" in result.summary
