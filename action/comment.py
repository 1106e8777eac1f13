"""The one comment that a step keeps on a pull request. Failing to write it never changes the verdict."""

from __future__ import annotations

import hashlib
import http.client
import json
import os
import time
import urllib.error
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import api
import runner
from clone import COMMIT_ID

LONGEST_COMMENT = 65_536
CUT_NOTICE = "\n\n_Cut for size; the job summary has all._"
PAUSES = [1, 3]
PERMISSION_HINT = "; that needs `pull-requests: write`, which forks and Dependabot do not get"


def claim_marker() -> str:
    """The same in each run of this step, and in no other step. Jobs of one matrix differ only in their inputs."""
    step = [os.environ["GITHUB_WORKFLOW"], os.environ["GITHUB_JOB"]]
    step += map(runner.given, ["command", "working-directory", "config", "paths"])
    for name in ["base", "config-ref", "policy", "tag-prefix"]:
        # A commit's id differs from one push to the next.
        if value := COMMIT_ID.sub("commit", runner.given(name)):
            step.append(f"{name}={value}")
    digest = hashlib.sha256(json.dumps(step).encode()).hexdigest()[:12]
    # Steps that are still alike go by their order. The runner empties this folder for each job.
    tally = Path(os.environ["RUNNER_TEMP"], f"evcompat-comments-{digest}")
    earlier = int(tally.read_text()) if tally.exists() else 0
    tally.write_text(str(earlier + 1))
    return f"<!-- evcompat {digest} {earlier + 1} -->" if earlier else f"<!-- evcompat {digest} -->"


def fitted(body: str) -> str:
    # GitHub counts characters; bytes are never fewer.
    whole = body.encode()
    if len(whole) <= LONGEST_COMMENT:
        return whole.decode()
    return whole[: LONGEST_COMMENT - len(CUT_NOTICE)].decode(errors="ignore").rpartition("\n")[0] + CUT_NOTICE


def comments(path: str) -> Iterator[Any]:
    while path:
        page = api.request("GET", path)
        yield from page.json()
        path = page.next_page


def is_ours(comment: Any, marker: str) -> bool:
    """Anyone can copy the marker, so the author counts too."""
    if not comment["body"].startswith(marker):
        return False
    try:
        author = comment["user"]
        return bool(author["type"] == "Bot" or author["login"] == api.request("GET", "/user").json()["login"])
    except urllib.error.HTTPError as failure:
        # The workflow's own token is no user.
        if failure.code == 403:
            return False
        raise


def write(number: int, marker: str, body: str, start_one: bool) -> None:
    issues = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    listed = comments(f"{issues}/{number}/comments?per_page=100")
    earlier = next((comment for comment in listed if is_ours(comment, marker)), None)
    if earlier is None and start_one:
        api.request("POST", f"{issues}/{number}/comments", {"body": body})
    elif earlier is not None and earlier["body"].strip() != body.strip():
        api.request("PATCH", f"{issues}/comments/{earlier['id']}", {"body": body})


def keep_current(number: int, markdown: str, start_one: bool) -> None:
    """Each try lists the comments again, since a request that failed may still have written one."""
    marker = claim_marker()
    for pause in [*PAUSES, None]:
        try:
            return write(number, marker, fitted(f"{marker}\n{markdown}"), start_one)
        except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError) as failure:
            status = failure.code if isinstance(failure, urllib.error.HTTPError) else None
            if pause is None or isinstance(failure, api.RateLimited) or (status and status < 500):
                hint = PERMISSION_HINT if status in (403, 404) else ""
                return runner.annotate("warning", f"no comment was written ({failure}){hint}. See the job summary.")
            time.sleep(pause)
