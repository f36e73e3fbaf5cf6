"""Who may call the server."""

import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers

from titlewright.runtime.hosts import is_loopback

TOKEN = "TITLEWRIGHT_TOKEN"


@dataclass(frozen=True)
class Access:
    """`hosts` are names beside loopback's own. With a token and none of those, any name does."""

    token: str = ""
    hosts: frozenset[str] = frozenset()

    def check_site(self, headers: Headers) -> None:
        """Keep other sites' pages out: by DNS rebinding, and by a request across origins."""
        host = headers.get("host", "").lower()
        name = _host_name(f"//{host}")
        if not (is_loopback(name) or name in self.hosts or (self.token and not self.hosts)):
            raise HTTPException(403, "The server doesn't go by this name: see --allow-host.")
        origin = headers.get("origin", f"//{host}").lower()
        # A proxy may put its own Host on a request from a page that it served.
        if origin.partition("//")[2] != host and _host_name(origin) not in self.hosts:
            raise HTTPException(403, "Pages of other sites may not call this server.")

    def check_token(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = secrets.compare_digest(given.strip().encode(), self.token.encode())
        if self.token and not (matches and scheme.lower() == "bearer"):
            raise HTTPException(401, "This server needs its token.", {"WWW-Authenticate": "Bearer"})


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
