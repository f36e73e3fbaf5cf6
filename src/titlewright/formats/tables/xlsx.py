"""Excel workbooks."""

import datetime
import logging
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from lxml.etree import LxmlError, SerialisationError
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.writer.excel import ExcelWriter

from titlewright.errors import InputError, OutputError
from titlewright.formats.columns import ColumnSpec, column_names, table_record
from titlewright.formats.library import Library, Record
from titlewright.formats.output import Output, Titled, is_huge
from titlewright.formats.source import SourceFile, parsing
from titlewright.formats.tables.cells import cell_text
from titlewright.formats.tables.delimited import HEADER_ROWS

_ROWS, _COLUMNS = 1_048_576, 16_384
# A cell holds 32,767 characters. Longer text goes on in further columns.
_CELL = 32_767
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_EPOCH = datetime.datetime(2000, 1, 1)

log = logging.getLogger(__name__)


@contextmanager
def _workbook(source: SourceFile) -> Iterator[Any]:
    with parsing(source, "Excel workbook"), source.binary() as file:
        with warnings.catch_warnings(action="ignore"):  # about styles
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(book):
            yield book


def _rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # some exporters state a size of one cell
    for row in sheet.iter_rows(values_only=True):
        yield [unescape(cell) if isinstance(cell, str) and "_x" in cell else cell for cell in row]


def open_xlsx(source: SourceFile, spec: ColumnSpec) -> Library:
    """The sheet that has a text column. Formulas are read as their stored values."""
    headers = {}
    with _workbook(source) as book:
        for sheet in book.worksheets:
            if head := list(islice(_rows(sheet), HEADER_ROWS)):
                place = spec.header_row(head)
                headers[sheet.title] = place, column_names(head[place])
    if not headers:
        raise InputError(f"{source} is empty.")
    name = max(
        headers,
        key=lambda n: (spec.has_text(headers[n][1]), spec.header_score(headers[n][1])[0]),
    )
    place, names = headers[name]
    columns = spec.among(names, source)
    if others := [other for other in headers if other != name]:
        log.warning("Reading the sheet %r of %s, and not %r.", name, source, others)

    def records() -> Iterator[Record]:
        with _workbook(source) as book:
            for row in islice(_rows(book[name]), place + 1, None):
                if any(cell is not None and str(cell).strip() for cell in row):
                    yield table_record(columns, names, row, None)

    return Library("xlsx", records, names, {"sheet": name, "for_excel": True})


def check_xlsx(output: Output) -> None:
    if output.records >= _ROWS or len(output.columns) > _COLUMNS:
        raise OutputError(
            f"An Excel sheet holds {_ROWS:,} rows of {_COLUMNS:,} columns: write .csv or .parquet."
        )


def write_xlsx(path: Path, output: Output, records: Iterable[Titled]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(output.library.layout.get("sheet", "Titles"))
    book.properties.created = book.properties.modified = _EPOCH
    try:
        for row in _table(output, records):
            sheet.append([_cell(sheet, value) for value in row])
        sheet.close()
        with _Undated(path, "w", zipfile.ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).save()
    except SerialisationError as error:  # how lxml reports a full disk
        raise OSError(f"the temporary folder has no room for the sheet ({error})") from error
    finally:
        _abandon(sheet)


def _abandon(sheet: Any) -> None:
    """Close an unfinished sheet's streams, which would print errors when collected."""
    for stream in (sheet._rows, sheet._writer and sheet._writer.xf):
        with suppress(AttributeError, LxmlError):
            stream.close()


def _table(output: Output, records: Iterable[Titled]) -> Iterator[list[Any]]:
    spans = {name: max(1, -(-column.longest // _CELL)) for name, column in output.columns.items()}
    yield [
        f"{name} (part {part + 1})" if part else name
        for name, span in spans.items()
        for part in range(span)
    ]
    for row in (titled.row() for titled in records):
        yield [part for name, span in spans.items() for part in _parts(row.get(name), span)]


def _parts(value: Any, span: int) -> list[Any]:
    if span == 1:
        return [value]
    text = cell_text(value)
    return [text[start : start + _CELL] for start in range(0, span * _CELL, _CELL)]


def _cell(sheet: Any, value: Any) -> Any:
    """Numbers and dates keep their types. All else is a string, and so never a formula."""
    if value is None or value == "" or value != value:
        return None
    is_time = isinstance(value, datetime.date | datetime.time) and not getattr(
        value, "tzinfo", None
    )
    if is_time or (isinstance(value, int | float) and not is_huge(value) and abs(value) < 1e308):
        return value
    cell: Any = WriteOnlyCell(sheet)
    # Set past openpyxl's own checks, which would cut a text that escaping made longer.
    cell._value = _NOT_XML.sub(lambda found: f"_x{ord(found.group()):04X}_", cell_text(value))
    cell.data_type = "s"
    return cell


class _Undated(zipfile.ZipFile):
    """A zip with no times in it, so that equal runs give equal bytes."""

    def open(self, name: Any, mode: Any = "r", pwd: Any = None, **options: Any) -> Any:
        if isinstance(name, zipfile.ZipInfo):
            name.date_time = _EPOCH.timetuple()[:6]
        return super().open(name, mode, pwd, **options)
