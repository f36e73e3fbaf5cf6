"""Parquet."""

import datetime
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from titlewright.errors import needing
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.library import Library, Record
from titlewright.formats.output import Column, Output, Titled
from titlewright.formats.source import SourceFile, parsing
from titlewright.formats.tables.cells import cell_text

with needing("parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_GROUP = 4096


def open_parquet(source: SourceFile, spec: ColumnSpec) -> Library:
    with parsing(source, "or truncated Parquet file"):
        schema = pq.read_schema(source.path)
    columns = spec.among(schema.names, source)

    def records() -> Iterator[Record]:
        with parsing(source, "Parquet file"), pq.ParquetFile(source.path) as file:
            for batch in file.iter_batches(batch_size=_GROUP):
                yield from map(columns.record, batch.to_pylist())

    return Library("parquet", records, schema.names, {"schema": schema})


def write_parquet(path: Path, output: Output, records: Iterable[Titled]) -> None:
    """A Parquet input's columns keep their types. Others get the type that their values share."""
    given = {field.name: field.type for field in output.library.layout.get("schema", [])}
    types = {
        name: given[name] if name in given and _holds(given[name], column) else _type_of(column)
        for name, column in output.columns.items()
    }
    schema, rows = pa.schema(types), (titled.row() for titled in records)
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, _GROUP)):
            arrays = [
                _array([row.get(name) for row in group], kind) for name, kind in types.items()
            ]
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _holds(kind: Any, column: Column) -> bool:
    """A column that was empty throughout may be typed null or float, and now get titles."""
    if column.types == {
        float
    }:  # Scores stay floats, whatever the input's column of that name held.
        return bool(pa.types.is_floating(kind))
    return str not in column.types or not (pa.types.is_null(kind) or pa.types.is_floating(kind))


def _type_of(column: Column) -> Any:
    kinds: list[tuple[set[type], Any]] = [
        ({bool}, pa.bool_()),
        ({int}, pa.int64()),
        ({int, float}, pa.float64()),
        ({datetime.datetime}, pa.timestamp("us")),
    ]
    return next(
        (kind for types, kind in kinds if column.types and column.types <= types), pa.string()
    )


def _array(values: list[Any], kind: Any) -> Any:
    if kind == pa.string():
        values = [None if value is None else _text(value) for value in values]
    return pa.array(values, kind)


def _text(value: Any) -> str:
    return cell_text(value).encode("utf-8", "backslashreplace").decode()
