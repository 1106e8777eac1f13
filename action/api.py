"""Requests to the REST API of the workflow's own server, the only place that is sent the token."""

from __future__ import annotations

import json
import os
import re
import urllib.request
from dataclasses import dataclass
from typing import Any

import runner

JSON = "application/vnd.github+json"


@dataclass
class Answer:
    content: bytes
    # A path, or nothing after the last page.
    next_page: str

    def json(self) -> Any:
        return json.loads(self.content)


def request(method: str, path: str, payload: Any = None, accept: str = JSON) -> Answer:
    root = os.environ["GITHUB_API_URL"]
    headers = {"Accept": accept, "Content-Type": "application/json", "User-Agent": "evcompat"}
    data = None if payload is None else json.dumps(payload).encode()
    call = urllib.request.Request(root + path, data, headers, method=method)
    # A download is redirected to another host.
    call.add_unredirected_header("Authorization", f"Bearer {runner.given('token')}")
    with urllib.request.urlopen(call, timeout=30) as response:
        following = re.search(f'<{re.escape(root)}(/[^>]*)>; rel="next"', response.headers.get("Link", ""))
        return Answer(response.read(), following[1] if following else "")
