"""JSON arrays of records, CSL-JSON among them."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from titlewright.errors import InputError
from titlewright.formats.columns import Columns, ColumnSpec
from titlewright.formats.library import UNREADABLE, Library, Record, as_text
from titlewright.formats.output import Output, Titled, open_output
from titlewright.formats.source import SourceFile
from titlewright.formats.tables.cells import to_json
from titlewright.formats.tables.jsonl import columns_of, open_jsonl

_CSL_TYPES = frozenset(
    """article article-journal article-magazine article-newspaper book chapter dataset document
    manuscript paper-conference post-weblog report software thesis webpage""".split()
)
_FENCES = re.compile(r"\A\s*```\w*|```\s*\Z")
_CSL_KEYS = frozenset(["id", "issued", "container-title", "DOI", "URL"])


def open_json(source: SourceFile, spec: ColumnSpec) -> Library:
    try:
        content = json.loads(_FENCES.sub("", source.whole()), strict=False)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data":
            return open_jsonl(source, spec)
        raise InputError(f"{source} is malformed or truncated JSON ({error}).") from error
    items = _items(content, spec)
    if not items:
        raise InputError(f"{source} holds no records.")
    is_csl = any(map(_is_csl, items))
    if is_csl and not (spec.text or spec.title):
        columns = Columns(["abstract"], ["title"], ["id"])
    else:
        columns = columns_of(items, spec, source)

    def records() -> Iterator[Record]:
        for number, item in enumerate(items, start=1):
            if isinstance(item, dict):
                yield columns.record(item)
            else:
                yield Record({UNREADABLE: item}, error=f"Item {number} is no JSON object.")

    return Library("csl" if is_csl else "json", records)


def _items(content: Any, spec: ColumnSpec) -> list[Any]:
    """The records: the array itself, one object, or the array that an API's answer wraps."""
    if not isinstance(content, dict):
        return content if isinstance(content, list) else []
    if spec.has_text(list(content)):
        return [content]
    inner = [v for value in content.values() if isinstance(value, dict) for v in value.values()]
    arrays = [
        value
        for value in [*content.values(), *inner]
        if isinstance(value, list)
        and any(isinstance(v, dict) and spec.has_text(list(v)) for v in value)
    ]
    return arrays[0] if len(arrays) == 1 else [content]


def _is_csl(item: Any) -> bool:
    return (
        isinstance(item, dict)
        and as_text(item.get("type")) in _CSL_TYPES
        and not _CSL_KEYS.isdisjoint(item)
        and not {"text", "summary", "body", "content"} & item.keys()
    )


def write_json(path: Path, output: Output, records: Iterable[Titled]) -> None:
    """CSL-JSON gets its suggestions in `note`, which Zotero imports as Extra."""
    with open_output(path, output) as file:
        file.write("[")
        for number, titled in enumerate(records):
            item = _with_note(titled) if output.library.format == "csl" else titled.row()
            file.write(f"{',' * bool(number)}\n{to_json(item, indent=2)}")
        file.write("\n]\n")


def _with_note(titled: Titled) -> Any:
    item = titled.fields()
    if remarks := titled.remarks():
        item["note"] = "\n".join(filter(None, [as_text(item.get("note")), *remarks]))
    return item.get(UNREADABLE, item)
