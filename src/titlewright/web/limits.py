"""How much the server takes on."""

from dataclasses import dataclass

from fastapi import HTTPException

from titlewright.formats.limits import FILE_BYTES, MB, STREAM_BYTES

_RETRY_SECONDS = 5


@dataclass(frozen=True, kw_only=True)
class Limits:
    #: Room for the longest text, with every character escaped.
    json_bytes: int = 8 * MB
    manuscript_bytes: int = STREAM_BYTES
    library_bytes: int = FILE_BYTES
    #: What one call of `read` gives back.
    read_records: int = 10_000
    read_characters: int = 50 * MB
    #: Requests that are being answered or wait to be.
    queue: int = 64
    #: Libraries that are being titled or wait to be; and those kept, finished ones included.
    waiting_libraries: int = 4
    kept_libraries: int = 32
    kept_seconds: float = 24 * 3600


def busy(what: str) -> HTTPException:
    message = f"The server has as many {what} as it can take. Try again in a moment."
    return HTTPException(503, message, {"Retry-After": str(_RETRY_SECONDS)})
