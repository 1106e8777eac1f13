"""What `diff` compares, for each event that starts a workflow."""

from __future__ import annotations

import os
from typing import Any

import runner
from clone import Clone

Event = dict[str, Any]
RISK = "under `pull_request_target`, a step that runs a fork's code hands it your secrets and a token that can write"


def comparisons(clone: Clone, event: Event) -> list[list[str]]:
    """For each `diff` that must pass: the base, the head and their options, with everything fetched that they need."""
    named = runner.given("base")
    if is_closed(event):
        return [of_closed_pull_request(clone, event["pull_request"], named)]
    if "merge_group" in event and not named:
        return [[*from_tip(clone, start), "HEAD"] for start in of_merge_group(clone, event["merge_group"])]
    return [[*of_checkout(clone, event, named), "HEAD"]]


def commits(clone: Clone, sides: list[str]) -> list[str]:
    """The commits that `diff` takes for its base, given these arguments."""
    if "--no-merge-base" in sides:
        return sides[:1]
    return clone.ask("merge-base", "--all", sides[0], sides[-1]).split() or sides[:1]


def trusted_commit(clone: Clone, event: Event) -> str:
    """For a release: what is checked out, unless that is a pull request."""
    if "pull_request" in event:
        return clone.obtain(f"refs/heads/{event['pull_request']['base']['ref']}")
    return clone.head


def is_closed(event: Event) -> bool:
    return bool(event.get("pull_request", {}).get("state") == "closed")


def of_checkout(clone: Clone, event: Event, named: str) -> list[str]:
    if "pull_request" in event:
        return of_pull_request(clone, event["pull_request"], named)
    # A push to the named base itself would be compared with itself.
    if named and not ("before" in event and event["ref"] in clone.meanings(named)[1]):
        return from_merge_base(clone, named)
    if event.get("before", "").strip("0") and event["ref"].startswith("refs/heads/"):
        return of_push(clone, event)
    return from_merge_base(clone, default_branch(event))


def from_tip(clone: Clone, commit: str) -> list[str]:
    return [clone.obtain(commit), "--no-merge-base"]


def from_merge_base(clone: Clone, name: str) -> list[str]:
    tip = clone.obtain(name)
    clone.merge_base(tip, clone.head)
    return [tip]


def default_branch(event: Event) -> str:
    name = event.get("repository", {}).get("default_branch")
    return f"refs/heads/{name}" if name else "origin/HEAD"


def of_pull_request(clone: Clone, pull_request: Event, named: str) -> list[str]:
    own_head, parents = pull_request["head"]["sha"], clone.parents(clone.head)
    privileged = os.environ["GITHUB_EVENT_NAME"] == "pull_request_target"
    made_by_github = not privileged and clone.head == os.environ["GITHUB_SHA"]
    is_merge = clone.head != own_head and (made_by_github or own_head in parents[1:])
    if not is_merge and clone.merge_base(clone.obtain(own_head), clone.head) != own_head:
        advice = f"give actions/checkout `ref: refs/pull/{pull_request['number']}/merge`"
        if privileged:
            advice = f"run on `pull_request`, or {advice}, in a job that runs nothing else: {RISK}"
        raise runner.CannotCheck(f"what is checked out does not hold the pull request; {advice}")
    if is_merge and not named:
        # The payload's `base.sha` can lag behind this parent, and would blame the change for other people's.
        return [clone.obtain(parents[0])]
    return from_merge_base(clone, named or f"refs/heads/{pull_request['base']['ref']}")


def of_closed_pull_request(clone: Clone, pull_request: Event, named: str) -> list[str]:
    """Its own commits, whatever is checked out: after a merge that is the base branch, which already holds them."""
    branch = f"refs/heads/{pull_request['base']['ref']}"
    name = named or branch
    if pull_request.get("merged") and branch in clone.meanings(name)[1]:
        name = before_the_merge(clone, pull_request)
    base, head = clone.obtain(name), clone.obtain(pull_request["head"]["sha"])
    clone.merge_base(base, head)
    return [base, head]


def before_the_merge(clone: Clone, pull_request: Event) -> str:
    """A commit of the base branch that has none of the pull request's own. A squash or a rebase makes copies."""
    merge = pull_request.get("merge_commit_sha")
    # A fast-forward leaves no commit of its own.
    if not merge or merge == pull_request["head"]["sha"]:
        return str(pull_request["base"]["sha"])
    return clone.parents(clone.obtain(merge))[0]


def of_merge_group(clone: Clone, group: Event) -> list[str]:
    """The entry before this one, which may be merged first, and then the target branch.

    GitHub can take the last entry's check for that of all the entries before it, even if theirs failed.
    """
    previous = clone.obtain(group["base_sha"])
    # The branch may by now hold some entries, or all of them.
    target = clone.merge_base(clone.obtain(group["base_ref"]), previous)
    if not target:
        raise runner.CannotCheck(f"the merge queue has no commit in common with {group['base_ref']}")
    return [previous] if target == previous else [previous, target]


def of_push(clone: Clone, event: Event) -> list[str]:
    default = default_branch(event)
    to_default = default == event["ref"]
    # What a rebased branch held before was never published, but what the default branch held was.
    if to_default or not event.get("forced"):
        try:
            return from_tip(clone, event["before"])
        except runner.CannotCheck as failure:
            if to_default:
                raise runner.CannotCheck(f"{failure}\nset the input `base` to a commit to compare with") from failure
    return from_merge_base(clone, default)
