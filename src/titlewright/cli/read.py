"""`titlewright read`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from titlewright.cli import flags
from titlewright.cli.console import tell


def read(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file, a folder, or -.")],
    text_column: flags.TextColumn = None,
    title_column: flags.TitleColumn = None,
) -> None:
    """Show what is understood of a file: a JSON line for each record."""
    from titlewright.formats import reading
    from titlewright.formats.tables.cells import to_json

    columns = {"text_column": text_column, "title_column": title_column}
    if str(file) == "-":
        documents = reading.read_stream(sys.stdin.buffer, "stdin", **columns)
    else:
        documents = reading.read(file, **columns)
    for document in documents:
        print(to_json({"id": document.id, "title": document.title, "text": document.text}))
        for note in filter(None, [*document.notes, document.error]):
            tell(f"Note on {document.id}: {note}")
