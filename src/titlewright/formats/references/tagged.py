"""Formats of tagged lines: PubMed's nbib, Web of Science's plain text, and the base of RIS."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from titlewright.errors import InputError
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.library import Library, Record, add_field, as_text
from titlewright.formats.source import SourceFile


@dataclass(frozen=True)
class Dialect:
    name: str
    line: re.Pattern[str]
    opens: str
    #: The tag that ends a record; "" if only the next record does.
    closes: str
    ids: Sequence[str]
    titles: Sequence[str]
    texts: Sequence[str]
    #: Tags that stand outside any record.
    outside: Sequence[str] = ()
    #: Types of record whose BT is their own title. In a chapter, it is the book's.
    whole_books: Sequence[str] = ()


_NBIB = Dialect(
    "nbib",
    re.compile(r"([A-Z][A-Z0-9]{1,3}) {0,2}(?<=.{4})- ?(.*)"),
    "PMID",
    "",
    ["PMID"],
    ["TI", "BTI"],
    ["AB", "OAB"],
)
_WOS = Dialect(
    "wos",
    re.compile(r"([A-Z][A-Z0-9])(?: (.*)|\s*$)"),
    "PT",
    "ER",
    ["UT"],
    ["TI"],
    ["AB"],
    outside=["FN", "VR", "EF"],
)


def open_nbib(source: SourceFile, spec: ColumnSpec) -> Library:
    return open_tagged(source, spec, _NBIB)


def open_wos(source: SourceFile, spec: ColumnSpec) -> Library:
    return open_tagged(source, spec, _WOS)


def open_tagged(source: SourceFile, spec: ColumnSpec, dialect: Dialect) -> Library:
    def records() -> Iterator[Record]:
        for start, lines, ended in _groups(source, dialect):
            record = _record(lines, dialect)
            if not ended:
                record.error = f"The file is cut short inside the record at line {start}."
            yield record

    if next(records(), None) is None:
        raise InputError(f"{source} holds no record that opens with a {dialect.opens} line.")
    return Library(dialect.name, spec.applied(records, source))


def _groups(source: SourceFile, dialect: Dialect) -> Iterator[tuple[int, list[str], bool]]:
    """Each record's first line number, its lines, and whether it is whole.

    Untagged lines between records, such as Ovid's counters, belong to none.
    """
    lines: list[str] = []
    start, opened = 0, False
    for number, raw in enumerate(source.lines(), start=1):
        line = raw.rstrip("\r\n").lstrip("\ufeff")  # joined exports have marks inside
        tagged = dialect.line.match(line)
        tag = tagged.group(1) if tagged else None
        if lines and (tag == dialect.closes or (tag == dialect.opens and opened)):
            yield start, lines, True
            lines, opened = [], False
        if tag == dialect.closes or (not lines and (tag is None or tag in dialect.outside)):
            continue
        start = start if lines else number
        opened |= tag == dialect.opens
        lines.append(line)
    if lines:
        yield start, lines, not dialect.closes


def _record(lines: list[str], dialect: Dialect) -> Record:
    entries: list[tuple[str, list[str]]] = []
    for line in lines:
        if tagged := dialect.line.match(line):
            entries.append((tagged.group(1), [(tagged.group(2) or "").strip()]))
        elif line.strip():
            entries[-1][1].append(line.strip())
    fields: dict[str, Any] = {}
    for tag, parts in entries:
        wrapped = dialect is _NBIB or tag in (*dialect.titles, *dialect.texts)
        add_field(fields, tag, (" " if wrapped else "\n").join(parts).strip())

    def first(tags: Sequence[str]) -> str:
        return next(filter(None, (as_text(fields.get(tag)) for tag in tags)), "")

    is_book = first([dialect.opens]) in dialect.whole_books
    titles = [*dialect.titles, "BT"] if is_book else dialect.titles
    title_field = next((tag for tag in titles if tag in fields), titles[0])
    source = "\n".join(lines).rstrip()
    return Record(
        fields, first(dialect.ids), first(titles), first(dialect.texts), title_field, source
    )
