"""Requests to the REST API of the workflow's own server, the only place that is sent the token."""

from __future__ import annotations

import json
import os
import re
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from typing import Any

import runner

JSON = "application/vnd.github+json"
TRIES = 3
# In seconds. GitHub asks for a minute when it names no time, and a job should not wait much longer than that.
USUAL_WAIT, LONGEST_WAIT = 60, 90


class RateLimited(OSError):
    """The limit lasts longer than a job should wait."""


@dataclass
class Answer:
    content: bytes
    # A path, or nothing after the last page.
    next_page: str

    def json(self) -> Any:
        return json.loads(self.content)


def request(method: str, path: str, payload: Any = None, accept: str = JSON) -> Answer:
    """A request that a rate limit refused has had no effect, so it is safe to send again."""
    tries, waited = 0, 0.0
    while True:
        try:
            return send(method, path, payload, accept)
        except urllib.error.HTTPError as refusal:
            wait = wait_asked_by(refusal)
            if wait is None:
                raise
            tries, waited = tries + 1, waited + wait
            if tries == TRIES or waited > LONGEST_WAIT:
                raise RateLimited(f"GitHub's rate limit was reached, and asks to wait {wait:.0f} s") from refusal
            time.sleep(wait)


def wait_asked_by(refusal: urllib.error.HTTPError) -> float | None:
    """In seconds, or nothing if this is no rate limit. A missing permission is a 403 too."""
    if refusal.code not in (403, 429):
        return None
    after, reset = refusal.headers.get("Retry-After", ""), refusal.headers.get("X-RateLimit-Reset", "")
    if after.isdecimal():
        return int(after)
    if refusal.headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return max(int(reset) - time.time(), 0) + 1
    return USUAL_WAIT if refusal.code == 429 or b"rate limit" in refusal.read() else None


def send(method: str, path: str, payload: Any, accept: str) -> Answer:
    root = os.environ["GITHUB_API_URL"]
    headers = {"Accept": accept, "Content-Type": "application/json", "User-Agent": "evcompat"}
    data = None if payload is None else json.dumps(payload).encode()
    call = urllib.request.Request(root + path, data, headers, method=method)
    # A download is redirected to another host.
    call.add_unredirected_header("Authorization", f"Bearer {runner.given('token')}")
    with urllib.request.urlopen(call, timeout=30) as response:
        following = re.search(f'<{re.escape(root)}(/[^>]*)>; rel="next"', response.headers.get("Link", ""))
        return Answer(response.read(), following[1] if following else "")
