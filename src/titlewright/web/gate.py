"""What every request passes before any of its body is read, and every answer after."""

import json
import logging
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from titlewright.formats.limits import MB
from titlewright.web.access import Access
from titlewright.web.limits import Limits, busy

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}

log = logging.getLogger(__name__)


class Answer(JSONResponse):
    """A JSON response in ASCII: a text may hold half a surrogate pair, which UTF-8 can't."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def problem(status: int, message: str, headers: Mapping[str, str] | None = None) -> Answer:
    return Answer({"detail": message}, status, headers)


def log_fault(error: Exception) -> None:
    """Log where an error happened, but not its message, which may quote a user's text."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed with %s:\n%s", type(error).__name__, frames)


class Gate:
    def __init__(self, app: ASGIApp, access: Access, limits: Limits) -> None:
        self._app, self._access, self._limits = app, access, limits
        self._uploads = {"/v1/read": limits.manuscript_bytes, "/v1/libraries": limits.library_bytes}
        self._inside = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def sending(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            return await self._pass(scope, receive, sending)
        except HTTPException as refusal:
            answer = problem(refusal.status_code, refusal.detail, refusal.headers)
        except Exception as error:
            log_fault(error)
            answer = problem(500, "The server failed on this request.")
        if not started:
            await answer(scope, receive, sending)
        return None

    async def _pass(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, path = Headers(scope=scope), scope["path"]
        self._access.check_site(headers)
        if path.startswith("/v1/"):
            self._access.check_token(headers)
        limit, size = self._uploads.get(path, self._limits.json_bytes), 0
        _refuse_past(int(headers.get("content-length", 0)), limit)

        async def receiving() -> Message:
            nonlocal size
            message = await receive()
            _refuse_past(size := size + len(message.get("body", b"")), limit)
            return message

        with self._place(int(scope["method"] == "POST")):
            await self._app(scope, receiving, send)

    @contextmanager
    def _place(self, places: int) -> Iterator[None]:
        if self._inside + places > self._limits.queue:
            raise busy("requests")
        self._inside += places
        try:
            yield
        finally:
            self._inside -= places


def _refuse_past(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(413, f"This is larger than the limit of {limit / MB:g} MB.")
