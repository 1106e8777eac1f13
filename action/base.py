"""What `diff` compares HEAD with, for each event that starts a workflow."""

from __future__ import annotations

import os
from typing import Any

import runner
from clone import Clone

Event = dict[str, Any]


def arguments(clone: Clone, event: Event) -> list[str]:
    """The base and its options, with everything fetched that they need."""
    named = runner.given("base")
    if "pull_request" in event:
        return of_pull_request(clone, event["pull_request"], named)
    # A push to the named base itself would be compared with itself.
    if named and not ("before" in event and event["ref"] == "refs/heads/" + named.removeprefix("origin/")):
        return from_merge_base(clone, named)
    if "merge_group" in event:
        return from_tip(clone, event["merge_group"]["base_sha"])
    if event.get("before", "").strip("0") and event["ref"].startswith("refs/heads/"):
        return of_push(clone, event)
    return from_merge_base(clone, default_branch(clone, event))


def from_tip(clone: Clone, commit: str) -> list[str]:
    return [clone.obtain(commit), "--no-merge-base"]


def from_merge_base(clone: Clone, name: str) -> list[str]:
    tip = clone.obtain(name)
    clone.merge_base(tip)
    return [tip]


def default_branch(clone: Clone, event: Event) -> str:
    name = event.get("repository", {}).get("default_branch")
    if name:
        return f"origin/{name}"
    clone.fetch("--depth=1", "HEAD")
    return clone.commit("FETCH_HEAD")


def of_pull_request(clone: Clone, pull_request: Event, named: str) -> list[str]:
    own_head, parents = pull_request["head"]["sha"], clone.parents()
    made_by_github = os.environ["GITHUB_EVENT_NAME"] != "pull_request_target" and clone.head == os.environ["GITHUB_SHA"]
    is_merge = clone.head != own_head and (made_by_github or own_head in parents[1:])
    if not is_merge and clone.merge_base(clone.obtain(own_head)) != own_head:
        raise runner.CannotCheck(
            "what is checked out does not hold the pull request; "
            f"give actions/checkout `ref: refs/pull/{pull_request['number']}/merge`"
        )
    if is_merge and not named:
        # The payload's `base.sha` can lag behind this parent, and would blame the change for other people's.
        return [clone.obtain(parents[0])]
    return from_merge_base(clone, named or f"origin/{pull_request['base']['ref']}")


def of_push(clone: Clone, event: Event) -> list[str]:
    default = default_branch(clone, event)
    to_default = default == "origin/" + event["ref"].removeprefix("refs/heads/")
    # What a rebased branch held before was never published, but what the default branch held was.
    if to_default or not event.get("forced"):
        try:
            return from_tip(clone, event["before"])
        except runner.CannotCheck as failure:
            if to_default:
                raise runner.CannotCheck(f"{failure}\nset the input `base` to a commit to compare with") from failure
    return from_merge_base(clone, default)
