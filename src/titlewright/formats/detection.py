"""Telling formats apart: by content, and by suffix only where content can't."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from titlewright.errors import InputError
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.folder import open_folder
from titlewright.formats.library import Library, Record
from titlewright.formats.manuscripts.outline import Manuscript
from titlewright.formats.source import SourceFile, is_pipe
from titlewright.formats.tables.delimited import looks_like_table

# Each format's module, which is imported only when a file needs it. A manuscript's module has
# `read_NAME`, and a library's has `open_NAME`.
_MODULES = {
    "latex": "manuscripts.latex",
    "markdown": "manuscripts.markdown",
    "overleaf": "manuscripts.overleaf",
    "pdf": "manuscripts.pdf",
    "plain": "manuscripts.plain",
    "webpage": "manuscripts.webpage",
    "word": "manuscripts.word",
    "delimited": "tables.delimited",
    "json": "tables.json_array",
    "jsonl": "tables.jsonl",
    "parquet": "tables.parquet",
    "xlsx": "tables.xlsx",
    "bibtex": "references.bibtex",
    "nbib": "references.tagged",
    "ris": "references.ris",
    "wos": "references.tagged",
    "xml": "references.xml_libraries",
}
_BY_SUFFIX = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".tex": "latex",
    ".ltx": "latex",
    ".bib": "bibtex",
    ".md": "markdown",
    ".markdown": "markdown",
    ".qmd": "markdown",
    ".rmd": "markdown",
}
_IF_UNSURE = {
    ".html": "webpage",
    ".htm": "webpage",
    ".xhtml": "webpage",
    ".xml": "xml",
    ".nxml": "xml",
    ".json": "json",
    ".ris": "ris",
    ".nbib": "nbib",
}
_BINARY = {
    ".pdf": "PDF",
    ".docx": "Word file",
    ".xlsx": "workbook",
    ".zip": "zip",
    ".parquet": "Parquet file",
}
_PROLOGUE = r"\A\s*(?:<\?[^>]*>\s*|<!--(?:[^-]|-(?!->))*-->\s*)*"
_SIGNATURES = [
    ("webpage", _PROLOGUE + r"(?i:<!doctype html|<html|<head>|<body|<(?:p|div|h1)[ >])"),
    ("xml", r"\A\s*<(?:\?xml|!DOCTYPE|!--|[A-Za-z][\w:.-]*(?:\s+[\w:]+=|>))"),
    ("jsonl", r"\A\s*\{[^\n]*\}\s*\n\s*\{"),
    ("json", r"\A\s*(?:\[\s*[{\]]|\{\s*\")"),
    ("nbib", r"^PMID- ?\d"),
    ("ris", r"^TY {1,2}- ?\w"),
    ("wos", r"\A\s*(?:FN .*\nVR |PT [A-Z]\s*\n[A-Z][A-Z0-9] )"),
    ("latex", r"^[^%\n]*\\(?:documentclass|begin\{(?:document|abstract)\})"),
    ("bibtex", r"^ *@[A-Za-z]+ ?[{(]\s*[^\s,]*\s*[,=]"),
    ("markdown", r"\A\s*(?:---\s*\n[\w-]+:|#{1,3} \S)|^#{1,3} Abstract"),
]
_SNIFFED = 20_000
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def open_library(path: Path, spec: ColumnSpec) -> Library:
    """Any input as a library: a manuscript is a library of one."""
    if os.path.isdir(path):
        return open_folder(path, partial(open_library, spec=spec))
    if is_pipe(path):
        raise InputError(f"{path} is a pipe or a device: save it as a file first.")
    source = SourceFile(path)
    name = _binary_format(source) or _text_format(source, spec)
    module = import_module(f"titlewright.formats.{_MODULES[name]}")
    if _MODULES[name].startswith("manuscripts."):
        return _library_of_one(source, getattr(module, f"read_{name}"))
    library: Library = getattr(module, f"open_{name}")(source, spec)
    return library


def _library_of_one(source: SourceFile, reader: Callable[[SourceFile], Manuscript]) -> Library:
    record = reader(source).record(source.path.name)

    def records() -> Iterator[Record]:
        yield record

    return Library("manuscript", records, is_manuscript=True)


def _binary_format(source: SourceFile) -> str | None:
    head = source.head(1024)
    if head.lstrip().startswith(b"%PDF-") or (source.suffix == ".pdf" and b"%PDF-" in head):
        name = "pdf"
    elif head.startswith(b"PAR1"):
        name = "parquet"
    elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        name = "zip"
    else:
        _refuse_unreadable(source, head)
        return None
    if source.gzipped:
        raise InputError(f"{source} is a gzipped {name} file: unpack it first.")
    return _zipped_format(source) if name == "zip" else name


def _zipped_format(source: SourceFile) -> str:
    with source.archive() as archive:
        names = set(archive.namelist())
    if "xl/workbook.xml" in names:
        return "xlsx"
    if any(name.startswith("word/document") for name in names):
        return "word"
    if "content.xml" in names:
        raise InputError(f"{source} is an OpenDocument file: save it as .docx or .xlsx.")
    return "overleaf"


def _refuse_unreadable(source: SourceFile, head: bytes) -> None:
    if head.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in source.head(1 << 20):
            raise InputError(f"{source} is encrypted: save a copy with no password.")
        raise InputError(f"{source} is an old .doc or .xls file: save it as .docx or .xlsx.")
    if head.startswith(b"{\\rtf"):
        raise InputError(f"{source} is an RTF file: save it as .docx or plain text.")
    if head[257:262] == b"ustar":
        raise InputError(f"{source} is a tar archive: unpack it, and name the manuscript in it.")
    if source.suffix in _BINARY:
        cause = "its content is of another kind" if head else "it is empty"
        raise InputError(f"{source} is not a {_BINARY[source.suffix]}, or is damaged: {cause}.")


def _text_format(source: SourceFile, spec: ColumnSpec) -> str:
    start = source.start(_SNIFFED).replace("\r\n", "\n").replace("\r", "\n")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", start)) > len(start) // 50 + 1:
        raise InputError(f"{source} is not text, nor in any format that Titlewright reads.")
    if not start.strip() and (source.suffix in _BY_SUFFIX or source.suffix in _IF_UNSURE):
        raise InputError(f"{source} is empty.")
    if _BY_SUFFIX.get(source.suffix) == "jsonl" and re.match(r"\s*\[\s*\{", start):
        return "json"
    if source.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[source.suffix]
    for name, signature in _SIGNATURES:
        if re.search(signature, start, re.MULTILINE):
            return "webpage" if name == "xml" and source.suffix.endswith("html") else name
    if source.suffix in _IF_UNSURE:
        return _IF_UNSURE[source.suffix]
    return "delimited" if looks_like_table(start, spec) else "plain"
