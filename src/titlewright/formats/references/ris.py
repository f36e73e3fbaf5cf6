"""RIS. A suggestion goes in N1, which Zotero imports as a note."""

import html
import re
from collections.abc import Iterable
from pathlib import Path

from titlewright.formats.columns import ColumnSpec
from titlewright.formats.library import Library
from titlewright.formats.output import Output, Titled, open_output
from titlewright.formats.references.tagged import Dialect, open_tagged
from titlewright.formats.source import SourceFile
from titlewright.text.cleaning import one_line

_RIS = Dialect(
    "ris",
    # An end tag has no value, so "ER - positive" is a wrapped line.
    re.compile(r"(?!ER - \S)([A-Z][A-Z0-9])(?:\s\s-|\s-(?=\s|$))\s?(.*)"),
    "TY",
    "ER",
    ["ID", "AN", "DO"],
    ["TI", "T1", "CT"],
    ["AB", "N2"],
    whole_books=["BOOK", "EBOOK", "EDBOOK", "UNPB"],
)


def open_ris(source: SourceFile, spec: ColumnSpec) -> Library:
    return open_tagged(source, spec, _RIS)


def write_ris(path: Path, output: Output, records: Iterable[Titled]) -> None:
    with open_output(path, output) as file:
        for titled in records:
            lines = titled.record.source.split("\n")
            if titled.fills:
                tag = f"{titled.record.title_field}  - "
                lines = [line for line in lines if not re.match(rf"{re.escape(tag[:2])}\s+-", line)]
                lines.insert(1, tag + one_line(titled.titles[0]))
            lines += [f"N1  - {_as_note(remark)}" for remark in titled.remarks()]
            file.write("\r\n".join([*lines, "ER  - ", "", ""]))


def _as_note(remark: str) -> str:
    """Zotero reads a note as HTML, so what looks like a tag is escaped."""
    text = one_line(remark)
    return html.escape(text, quote=False) if re.search("<[A-Za-z/!]", text) else text
