"""GitHub on loopback: the REST API for comments, and release downloads."""

from __future__ import annotations

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

TOKEN = "token-of-the-job"
COMMENTS = "/repos/acme/shop/issues/7/comments"


class GitHub(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.comments: list[dict[str, Any]] = []
        self.assets: dict[str, bytes] = {}
        self.read_only = False
        # Statuses for the next writes, which still take effect.
        self.failures: list[int] = []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def add(self, body: str, author: str = "Bot") -> None:
        self.comments.append({"id": len(self.comments), "body": body, "user": {"type": author, "login": author}})

    def bodies(self) -> list[str]:
        return [comment["body"] for comment in self.comments if comment["user"]["type"] == "Bot"]


class Handler(BaseHTTPRequestHandler):
    server: GitHub

    def answer(self, status: int, content: bytes = b"{}", link: str = "") -> None:
        self.send_response(status)
        self.send_header("Link", link)
        self.end_headers()
        self.wfile.write(content)

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if "/releases/" in url.path:
            return (
                self.answer(200, self.server.assets[url.path]) if url.path in self.server.assets else self.answer(404)
            )
        if url.path != COMMENTS or self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.answer(403)
        query = parse_qs(url.query)
        size, page = int(query.get("per_page", ["30"])[0]), int(query.get("page", ["1"])[0])
        rest = self.server.comments[size * (page - 1) :]
        link = f'<{self.server.url}{COMMENTS}?per_page={size}&page={page + 1}>; rel="next"' if rest[size:] else ""
        self.answer(200, json.dumps(rest[:size]).encode(), link)

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if self.server.read_only:
            return self.answer(403)
        if len(body) > 65_536:
            return self.answer(422)
        if self.command == "POST" and self.path == COMMENTS:
            self.server.add(body)
        else:
            self.server.comments[int(self.path.removeprefix("/repos/acme/shop/issues/comments/"))]["body"] = body
        self.answer(self.server.failures.pop(0) if self.server.failures else 200)

    do_PATCH = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        """The tests assert on what was stored, so the requests are not printed."""
