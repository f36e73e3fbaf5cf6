"""JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from titlewright.errors import InputError
from titlewright.formats.columns import Columns, ColumnSpec
from titlewright.formats.library import Library, Record, unreadable
from titlewright.formats.output import Output, Titled, open_output
from titlewright.formats.source import SourceFile, is_fence
from titlewright.formats.tables.cells import to_json

_SAMPLED = 200
_DECODER = json.JSONDecoder(strict=False)  # lets a raw tab stand in a string


def open_jsonl(source: SourceFile, spec: ColumnSpec) -> Library:
    def objects() -> Iterator[dict[str, Any] | Record]:
        for number, line in enumerate(source.lines(), start=1):
            if not (line.isspace() or is_fence(line)):
                yield _parsed(line, number)

    columns = columns_of(objects(), spec, source)

    def records() -> Iterator[Record]:
        return (item if isinstance(item, Record) else columns.record(item) for item in objects())

    return Library("jsonl", records)


def columns_of(objects: Iterable[object], spec: ColumnSpec, source: SourceFile) -> Columns:
    """The columns of the first records, read further only while no text column has shown."""
    names: dict[str, None] = {}
    first_error = ""
    for count, item in enumerate(objects, start=1):
        if isinstance(item, dict):
            names.update(dict.fromkeys(item))
        elif isinstance(item, Record):
            first_error = first_error or item.error
        if count % _SAMPLED == 0 and spec.has_text(list(names)):
            break
    if not names:
        raise InputError(f"{source} holds no JSON records. {first_error}".strip())
    return spec.among(list(names), source)


def _parsed(line: str, number: int) -> dict[str, Any] | Record:
    try:
        value = _DECODER.decode(line.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
        return unreadable(line, f"Line {number} is not valid JSON ({cause}).")
    return (
        value if isinstance(value, dict) else unreadable(line, f"Line {number} is no JSON object.")
    )


def write_jsonl(path: Path, output: Output, records: Iterable[Titled]) -> None:
    with open_output(path, output) as file:
        file.writelines(to_json(titled.row()) + "\n" for titled in records)
