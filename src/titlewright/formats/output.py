"""What every writer is given."""

import gzip
import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, TextIO, cast

from titlewright.formats.library import Library, Record
from titlewright.formats.tables.cells import cell_text

TITLE, STATUS, NOTE = "suggested_title", "suggestion_status", "suggestion_note"
SCORE = "suggestion_score"


def added_columns(n: int) -> list[str]:
    return [TITLE, *(f"{TITLE}_{rank}" for rank in range(2, n + 1)), STATUS, NOTE, SCORE]


@dataclass(slots=True)
class Titled:
    """A record and what was made for it. `titles` is padded with "" to the number asked for."""

    record: Record
    titles: list[str]
    status: str
    note: str
    #: How well the first title fits the text.
    score: float | None = None
    #: Whether the first title goes into the record's own title field.
    fills: bool = False

    def fields(self) -> dict[str, Any]:
        filled = {self.record.title_field: self.titles[0]} if self.fills else {}
        return self.record.fields | filled

    def row(self) -> dict[str, Any]:
        values = [*self.titles, self.status, self.note, self.score]
        return self.fields() | dict(zip(added_columns(len(self.titles)), values, strict=True))

    def remarks(self) -> list[str]:
        """The same, as lines for the notes of a reference manager."""
        lines = [f"Suggested title: {title}" for title in self.titles if title]
        if self.score is not None:
            lines.append(f"Suggestion score: {self.score}")
        if self.note and (lines or self.status == "failed"):
            lines.append(f"Suggestion note: {self.note}")
        return lines


@dataclass(slots=True)
class Column:
    types: set[type] = field(default_factory=set)
    longest: int = 0


@dataclass
class Output:
    """A file to write, with what a first pass over the library found."""

    library: Library
    suffix: str
    gzipped: bool
    columns: dict[str, Column] = field(default_factory=dict)
    records: int = 0

    def survey(self, n: int, *, fill_missing: bool) -> None:
        """Count the records, and find every column that any of them has."""
        self.columns = {name: Column() for name in self.library.columns}
        typed = self.suffix in (".xlsx", ".parquet")
        for record in self.library.records():
            self.records += 1
            names = [*record.fields, record.title_field] if fill_missing else record.fields
            for name in names:
                column = self.columns.get(name) or self.columns.setdefault(name, Column())
                if typed and (value := record.fields.get(name)) is not None:
                    column.types.add(str if is_huge(value) else type(value))
                    column.longest = max(column.longest, len(cell_text(value)))
            if fill_missing:
                self.columns[record.title_field].types.add(str)
        self.columns |= {
            name: Column({float if name == SCORE else str}) for name in added_columns(n)
        }


def is_huge(value: object) -> bool:
    """Whether an integer would lose digits as a float, which is all that Excel has."""
    return isinstance(value, int) and abs(value) >= 10**15


@contextmanager
def open_output(path: Path, output: Output, *, marked: bool = False) -> Iterator[TextIO]:
    """UTF-8 text. A gzip holds no name or time, so that equal runs give equal bytes."""
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(path.open("wb"))
        if output.gzipped:
            file = cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)))
        # Half a surrogate pair, which JSON allows, is written as its JSON escape.
        encoding = "utf-8-sig" if marked else "utf-8"
        yield stack.enter_context(io.TextIOWrapper(file, encoding, "backslashreplace", newline=""))
