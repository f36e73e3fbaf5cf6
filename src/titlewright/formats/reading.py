"""From any file to documents."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from titlewright.errors import InputError
from titlewright.formats import limits
from titlewright.formats.abstracts import tidy_abstract, tidy_title
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.detection import open_library
from titlewright.formats.library import Library, Record
from titlewright.formats.source import is_pipe, reading
from titlewright.records import Document
from titlewright.text.cleaning import clean
from titlewright.text.screening import MAX_CHARACTERS

_GARBLED = "The text holds characters that couldn't be decoded: save the file as UTF-8."


def read(
    path: str | os.PathLike[str], *, text_column: str | None = None, title_column: str | None = None
) -> Iterator[Document]:
    """The documents of a manuscript, a library or a folder of manuscripts, lazily and in order.

    A file that can't be read raises `InputError`. A malformed record is a document with an
    `error`.
    """
    path = Path(path)
    if is_pipe(path):
        with reading(path), path.open("rb") as pipe:
            return read_stream(pipe, path.name, text_column=text_column, title_column=title_column)
    library = open_library(path, ColumnSpec(text_column, title_column))
    return (document_of(library, record, i) for i, record in enumerate(library.records()))


def read_stream(stream: IO[bytes], name: str, **columns: str | None) -> Iterator[Document]:
    """The documents of a stream that can be read only once, such as standard input."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, name)
        size = copy.write_bytes(stream.read(limits.STREAM_BYTES + 1))
        limits.refuse_past(size, limits.STREAM_BYTES, f"The size of {name}")
        try:
            return iter(list(read(copy, **columns)))
        except InputError as error:
            raise InputError(str(error).replace(str(copy), name)) from error


def document_of(library: Library, record: Record, number: int) -> Document:
    """A record with no id of its own is named by its place, counted from 1."""
    text = "" if record.error else record.text
    if len(text) <= MAX_CHARACTERS:
        text = clean(text) if library.is_manuscript else tidy_abstract(library.plain(text))
    return Document(
        id=record.id.strip() or str(number + 1),
        title=tidy_title(library.plain(record.title)),
        text=text,
        fields=record.fields,
        notes=(*record.notes, _GARBLED) if "\ufffd" in text else record.notes,
        error=record.error,
    )
