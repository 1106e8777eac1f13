"""The one comment that a job keeps on a pull request. Failing to write it never changes the verdict."""

from __future__ import annotations

import hashlib
import http.client
import json
import os
import time
import urllib.error
from collections.abc import Iterator
from typing import Any

import api
import runner

LONGEST_COMMENT = 65_536
CUT_NOTICE = "\n\n_Cut for size; the job summary has all._"
PAUSES = [1, 3]


def marker() -> str:
    """Jobs of one matrix share a name, and differ in their inputs."""
    job = [os.environ["GITHUB_WORKFLOW"], os.environ["GITHUB_JOB"]]
    job += map(runner.given, ["command", "working-directory", "config", "paths"])
    return f"<!-- evcompat {hashlib.sha256(json.dumps(job).encode()).hexdigest()[:12]} -->"


def fitted(markdown: str) -> str:
    # GitHub counts characters; bytes are never fewer.
    whole = f"{marker()}\n{markdown}".encode()
    if len(whole) <= LONGEST_COMMENT:
        return whole.decode()
    return whole[: LONGEST_COMMENT - len(CUT_NOTICE)].decode(errors="ignore").rpartition("\n")[0] + CUT_NOTICE


def comments(path: str) -> Iterator[Any]:
    while path:
        page = api.request("GET", path)
        yield from page.json()
        path = page.next_page


def is_ours(comment: Any) -> bool:
    """Anyone can copy the marker, so the author counts too."""
    if not comment["body"].startswith(marker()):
        return False
    try:
        author = comment["user"]
        return bool(author["type"] == "Bot" or author["login"] == api.request("GET", "/user").json()["login"])
    except urllib.error.HTTPError as failure:
        # The workflow's own token is no user.
        if failure.code == 403:
            return False
        raise


def write(number: int, body: str, start_one: bool) -> None:
    issues = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    earlier = next(filter(is_ours, comments(f"{issues}/{number}/comments?per_page=100")), None)
    if earlier is None and start_one:
        api.request("POST", f"{issues}/{number}/comments", {"body": body})
    elif earlier is not None and earlier["body"].strip() != body.strip():
        api.request("PATCH", f"{issues}/comments/{earlier['id']}", {"body": body})


def keep_current(number: int, markdown: str, start_one: bool) -> None:
    """Each try lists the comments again, since a request that failed may still have written one."""
    for pause in [*PAUSES, None]:
        try:
            return write(number, fitted(markdown), start_one)
        except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError) as failure:
            refused = isinstance(failure, urllib.error.HTTPError) and failure.code < 500
            if refused or pause is None:
                hint = "; that needs `pull-requests: write`, which forks and Dependabot do not get" if refused else ""
                return runner.annotate("warning", f"no comment was written ({failure}){hint}. See the job summary.")
            time.sleep(pause)
