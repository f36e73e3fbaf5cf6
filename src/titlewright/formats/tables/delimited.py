"""CSV and TSV."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from titlewright.formats import limits
from titlewright.formats.columns import Columns, ColumnSpec, column_names, table_record
from titlewright.formats.library import Library, Record, unreadable
from titlewright.formats.output import Output, Titled, open_output
from titlewright.formats.source import SourceFile, is_fence
from titlewright.formats.tables.cells import cell_text, guarded, unguarded

HEADER_ROWS = 30
_DELIMITERS = ",\t;|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')

csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))


def find_header(start: str, spec: ColumnSpec) -> tuple[tuple[int, int], str, int, list[str]]:
    """The best header in a file's start: its score, delimiter, place and cells."""
    hint = _EXCEL_HINT.match(start)
    found = []
    for delimiter in hint.group(1) if hint else _DELIMITERS:
        head = islice(_rows(io.StringIO(start, newline=""), delimiter, quoted=True), HEADER_ROWS)
        rows = [row or [] for _, row, _ in head] or [[]]
        place = spec.header_row(rows)
        found.append((spec.header_score(rows[place]), delimiter, place, rows[place]))
    return max(found, key=lambda header: header[0])


def looks_like_table(start: str, spec: ColumnSpec) -> bool:
    """Whether a file with no telling suffix is a table, and not prose with commas in it."""
    (known, width), delimiter, _, header = find_header(start, spec)
    spaced = delimiter != "\t" and any(cell.startswith(" ") for cell in header)
    named = all(len(cell) < 100 and not cell.endswith(".") for cell in header)
    if delimiter == "\t" and width > 4:
        return named or known > 0
    return bool(spec.text) or (width > 1 and named and known > spaced)


def open_delimited(source: SourceFile, spec: ColumnSpec) -> Library:
    _, delimiter, place, header = find_header(source.start(), spec)
    names = column_names(list(map(unguarded, header)))
    columns = spec.among(names, source)
    # Web of Science quotes nothing, so there a quotation mark is only text.
    quoted = not (delimiter == "\t" and names[0] == "PT" and source.suffix != ".tsv")

    def records() -> Iterator[Record]:
        rows = islice(_rows(source.lines(), delimiter, quoted=quoted), place + 1, None)
        blank = 0
        for line, row, text in rows:
            if row is None:
                yield _repaired(columns, names, text, delimiter, line)
            elif len(row) == 1 and is_fence(row[0]):
                continue
            elif len(names) == 1:  # a lone column: a blank line between texts is an empty text
                blank += not row
                if row:
                    yield from (columns.record({names[0]: ""}) for _ in range(blank))
                    yield columns.record({names[0]: unguarded(delimiter.join(row))})
                    blank = 0
            elif any(map(str.strip, row)) and row != header:
                yield _record(columns, names, row, line)

    marked = source.encoding != "utf_8_sig" or source.head(3) == b"\xef\xbb\xbf"
    return Library("csv", records, names, {"delimiter": delimiter, "for_excel": marked})


def _record(columns: Columns, names: list[str], row: list[str], line: int) -> Record:
    record = table_record(columns, names, list(map(unguarded, row)), "")
    if len(record.fields) > len(names):
        problem = f"Line {line} has {len(row)} cells under a header of {len(names)}"
        record.id = ""
        if any(cell.startswith(" ") for cell in row):  # prose, split at its own commas
            record.error = f"{problem}: a cell with a delimiter in it needs quotes."
        else:  # Scopus itself writes such rows
            record.notes = (f"{problem}, so some may stand in the wrong column.",)
    return record


def _repaired(columns: Columns, names: list[str], text: str, delimiter: str, line: int) -> Record:
    """A line with a stray quotation mark is sound if its cells line up without quoting."""
    row = text.rstrip("\r\n").split(delimiter)
    if len(row) == len(names) and (delimiter == "\t" or text.count('"') % 2 == 0):
        return _record(columns, names, row, line)
    return unreadable(text, f"Line {line} has a quotation mark that is never closed.")


def _rows(
    lines: Iterable[str], delimiter: str, *, quoted: bool
) -> Iterator[tuple[int, list[str] | None, str]]:
    """Each row with the number of its first line, or None and the line if it can't be parsed.

    The lines that an open quotation mark swallowed are read again, so only its own is lost.
    """
    rest, number = iter(lines), 1
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(rest, None)) is not None:
            taken.append(line)
            yield line

    while True:
        with suppress(csv.Error):
            for row in csv.reader(
                feed(),
                delimiter=delimiter,
                strict=True,
                quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            ):
                yield number, row, ""
                number += len(taken)
                taken.clear()
            return
        yield number, None, taken[0]
        number += 1
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def write_delimited(path: Path, output: Output, records: Iterable[Titled]) -> None:
    """A CSV keeps its input's delimiter, and a byte-order mark if it came from Excel."""
    layout = output.library.layout
    delimiter = "\t" if output.suffix == ".tsv" else layout.get("delimiter", ",")
    if output.suffix == ".csv" and delimiter == "\t":
        delimiter = ","
    with open_output(path, output, marked=layout.get("for_excel", False)) as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(guarded, output.columns))
        for titled in records:
            row = titled.row()
            writer.writerow([guarded(cell_text(row.get(name))) for name in output.columns])
