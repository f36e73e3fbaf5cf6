"""The documents that a command is given: a file, standard input, or the text itself."""

import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from titlewright.errors import InputError, UsageError
from titlewright.records import Document


def documents(
    file: str | None, text: str | None, **columns: str | None
) -> tuple[Document | None, Iterator[Document]]:
    """The document, if there is only one; and all of them, lazily."""
    stream = _read(file, text, columns)
    first = list(islice(stream, 2))
    if not first:
        raise InputError(f"{file} holds no records.")
    return first[0] if len(first) == 1 else None, chain(first, stream)


def _read(file: str | None, text: str | None, columns: dict[str, str | None]) -> Iterator[Document]:
    if text is not None:
        if file is not None:
            raise UsageError("Give a file or --text, not both.")
        return iter([Document(id="text", text=text)])
    if file is None and sys.stdin.isatty():
        raise UsageError("Give a file, --text, or - to read standard input.")
    from titlewright.formats.reading import read, read_stream

    if file in (None, "-"):
        return read_stream(sys.stdin.buffer, "stdin", **columns)
    return read(Path(file or ""), **columns)
