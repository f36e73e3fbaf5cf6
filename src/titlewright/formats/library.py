"""What every reader gives: a file of records that can be read any number of times."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

#: The field that keeps a record which couldn't be parsed, as it stood.
UNREADABLE = "unreadable_record"


@dataclass(slots=True)
class Record:
    """`title` and `text` may still hold markup. `source` is the record's own text, for formats
    that are written back as themselves, and `title_field` is where its title belongs."""

    fields: dict[str, Any]
    id: str = ""
    title: str = ""
    text: str = ""
    title_field: str = "title"
    source: str = ""
    notes: tuple[str, ...] = ()
    error: str = ""


Records = Callable[[], Iterator[Record]]


@dataclass
class Library:
    format: str
    records: Records
    #: The columns, where the file declares them.
    columns: Sequence[str] = ()
    #: What the format's own writer needs to give the file back as it came.
    layout: dict[str, Any] = field(default_factory=dict)
    #: Manuscripts' readers give plain text; exports' abstracts need tidying.
    is_manuscript: bool = False
    #: Turns the format's own markup in a title or a text into plain text.
    plain: Callable[[str], str] = str
    #: The files that a folder's records are from, by their paths in it.
    shards: Mapping[Path, "Library"] = field(default_factory=dict)


def unreadable(source: str, error: str) -> Record:
    return Record({UNREADABLE: source.rstrip("\r\n")}, source=source, error=error)


def add_field(fields: dict[str, Any], name: str, value: str) -> None:
    """Set a field, or make it a list if it repeats."""
    if name not in fields:
        fields[name] = value
    elif isinstance(fields[name], list):
        fields[name].append(value)
    else:
        fields[name] = [fields[name], value]


def as_text(value: Any) -> str:
    """A field as text: a list of paragraphs or sections is joined."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return as_text(value["text"] if "text" in value else list(value.values()))
    if isinstance(value, list):
        return " ".join(filter(None, map(as_text, value)))
    return "" if value is None or value != value else str(value)  # NaN is pandas' empty cell
