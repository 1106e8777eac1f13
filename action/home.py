"""The repository and ref that this Action was taken from, and what is published there."""

from __future__ import annotations

import os
import re
import urllib.parse
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import api


@dataclass
class Home:
    repository: str
    # Quoted for a URL.
    ref: str

    def url(self, path: str) -> str:
        return f"{os.environ['GITHUB_SERVER_URL']}/{self.repository}/{path}"

    def page(self, path: str) -> str:
        return self.url(f"blob/{self.ref}/{path}")

    def public_asset(self, name: str) -> bytes:
        """Spends none of the token's requests. A server that wants a login answers with its page for that."""
        with urllib.request.urlopen(self.url(f"releases/download/{self.ref}/{name}"), timeout=60) as response:
            return bytes(response.read())

    def private_asset(self, name: str) -> bytes:
        """Through the API, since the public URL takes no token."""
        releases = f"/repos/{self.repository}/releases"
        for asset in api.request("GET", f"{releases}/tags/{self.ref}").json()["assets"]:
            if asset["name"] == name:
                path = f"{releases}/assets/{int(asset['id'])}"
                return api.request("GET", path, accept="application/octet-stream").content
        raise LookupError(f"the release has no {name}")


def find() -> Home | None:
    """Nothing for an Action that is used from a folder of the workspace."""
    # Inside another composite action, `github.action_ref` is that one's. The folder's name is always our own.
    found = re.search("/_actions/([^/]+/[^/]+)/(.+)", Path(os.environ["GITHUB_ACTION_PATH"]).as_posix())
    return Home(found[1], urllib.parse.quote(found[2])) if found else None
