"""GitHub on loopback: the REST API for comments, and release downloads."""

from __future__ import annotations

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

TOKEN = "token-of-the-job"
COMMENTS = "/repos/acme/shop/issues/7/comments"
DOWNLOADS = "/acme/evcompat/releases/download/v1.0.0/"
RELEASES = "/repos/acme/evcompat/releases/"
STORAGE = "/storage/"


class GitHub(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.comments: list[dict[str, Any]] = []
        self.assets: dict[str, bytes] = {}
        # As an Enterprise Server in private mode does.
        self.wants_login = False
        self.read_only = False
        # The `Authorization` headers of each request by git for a repository, none of which is there.
        self.git_requests: list[list[str]] = []
        # Statuses for the next writes, which still take effect.
        self.failures: list[int] = []
        # The status, headers and message with which the next writes are refused.
        self.refusals: list[tuple[int, dict[str, str], str]] = []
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

    def refuse(self) -> None:
        status, headers, message = self.server.refusals.pop(0)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps({"message": message}).encode())

    def redirect(self, path: str) -> None:
        self.send_response(302)
        self.send_header("Location", path)
        self.end_headers()

    def release(self, path: str) -> None:
        names = list(self.server.assets)
        if not names or self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.answer(404)
        if path == "tags/v1.0.0":
            assets = [{"id": number, "name": name} for number, name in enumerate(names)]
            return self.answer(200, json.dumps({"assets": assets}).encode())
        if self.headers["Accept"] != "application/octet-stream":
            return self.answer(200)
        self.redirect(STORAGE + names[int(path.removeprefix("assets/"))])

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path.startswith(DOWNLOADS):
            return self.redirect("/login" if self.server.wants_login else STORAGE + url.path.removeprefix(DOWNLOADS))
        if url.path.endswith("/info/refs"):
            self.server.git_requests.append(self.headers.get_all("Authorization", []))
            return self.answer(404)
        if url.path == "/login":
            return self.answer(200, b"<!DOCTYPE html><title>Sign in</title>")
        if url.path.startswith(STORAGE):
            content = self.server.assets.get(url.path.removeprefix(STORAGE))
            # Storage is another host, which must not be sent the token.
            return self.answer(200, content) if content and "Authorization" not in self.headers else self.answer(404)
        if url.path.startswith(RELEASES):
            return self.release(url.path.removeprefix(RELEASES))
        if url.path != COMMENTS or self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.answer(403)
        query = parse_qs(url.query)
        size, page = int(query.get("per_page", ["30"])[0]), int(query.get("page", ["1"])[0])
        rest = self.server.comments[size * (page - 1) :]
        link = f'<{self.server.url}{COMMENTS}?per_page={size}&page={page + 1}>; rel="next"' if rest[size:] else ""
        self.answer(200, json.dumps(rest[:size]).encode(), link)

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if self.server.refusals:
            return self.refuse()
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
