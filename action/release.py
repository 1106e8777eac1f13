"""What `release` judges, and which tags it may take for releases."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

import runner
from clone import Clone


def arguments(clone: Clone, tag: str) -> list[str]:
    """The options and the version, with the history and the tags fetched."""
    # Forced, since actions/checkout stores an annotated tag as a plain one.
    clone.fetch("--unshallow", clone.head, "+refs/tags/*:refs/tags/*")
    start = runner.given("base") and clone.obtain(runner.given("base"))
    # A tag keeps its name, which is the last release's version.
    if start and start == clone.commit(f"refs/tags/{runner.given('base')}"):
        start = runner.given("base")
    options = runner.options(tag_prefix=runner.given("tag-prefix"), **{"from": start})
    return [*options, "--", *filter(None, [version(tag)])]


def version(tag: str) -> str:
    return runner.given("version") or (tag if names_a_version(tag) else "")


def names_a_version(tag: str) -> bool:
    return bool(re.match(re.escape(runner.given("tag-prefix")) + r"v?\d+\.\d+\.\d+", tag))


def highest_tag_on_head(clone: Clone) -> str:
    order = ["-c", "versionsort.suffix=-", "for-each-ref", "--sort=-version:refname"]
    tags = clone.ask(*order, "--format=%(refname:lstrip=2)", "--points-at", clone.head, "refs/tags").splitlines()
    return next(filter(names_a_version, tags), "")


@contextlib.contextmanager
def published_tags_only(clone: Clone, tag: str) -> Iterator[None]:
    """A reused workspace keeps the tags that the server has deleted, and they are no releases.

    They look like tags that an earlier step made, so all are put back afterwards. Two such tags stay: the one that
    `base` names, and the one that is to be judged.
    """
    named = [runner.given("base"), "" if version(tag) else highest_tag_on_head(clone)]
    kept = {*clone.listed(clone.remote, ["refs/tags/*"]), *(f"refs/tags/{name}" for name in named), *named}
    local = clone.insist("for-each-ref", "--format=%(refname) %(objectname)", "refs/tags").splitlines()
    unpublished = [line for line in local if line.partition(" ")[0] not in kept]
    update_refs(clone, "delete", unpublished)
    try:
        yield
    finally:
        update_refs(clone, "create", unpublished)


def update_refs(clone: Clone, verb: str, refs: list[str]) -> None:
    """Each of `refs` is a name and an id. The fields end in NUL, since Windows would rewrite a newline."""
    commands = "".join(f"{verb} " + ref.replace(" ", "\0") + "\0" for ref in refs)
    clone.insist("update-ref", "-z", "--stdin", feed=commands)
