"""A library in shards: a folder of JSON Lines or Parquet files."""

from collections.abc import Callable, Iterator
from pathlib import Path

from titlewright.formats.library import Library, Record

_SUFFIXES = (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz", ".parquet")
# What comes with a data set, and is no manuscript.
_NOTICES = {"readme", "license", "licence"}


def shards_among(files: list[Path], manuscripts: list[Path]) -> list[Path]:
    """None in a folder of manuscripts. Empty files, which Spark leaves, are no shards."""
    if any(file.stem.lower() not in _NOTICES for file in manuscripts):
        return []
    return [file for file in files if file.name.lower().endswith(_SUFFIXES) and file.stat().st_size]


def open_shards(folder: Path, files: list[Path], open_file: Callable[[Path], Library]) -> Library:
    """The records of all shards, in the order of their names."""
    shards = {file.relative_to(folder): open_file(file) for file in files}
    first, *others = shards.values()

    def records() -> Iterator[Record]:
        return (record for shard in shards.values() for record in shard.records())

    columns = dict.fromkeys(name for shard in shards.values() for name in shard.columns)
    layout = first.layout if all(other.layout == first.layout for other in others) else {}
    return Library("shards", records, list(columns), layout, shards=shards)
