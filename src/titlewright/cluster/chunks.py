"""Cutting a stream of records into the pieces of work that a cluster's actors take."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from titlewright.batch.outcomes import Pending
from titlewright.records import Document

_SMALLEST, _LARGEST = 4, 256
# So many chunks are cut from one run of records, after sorting it by length.
_SORTED = 8
_SORTED_CHARACTERS = 32_000_000


def chunks(records: Iterable[Pending], left: int, actors: int) -> Iterator[list[Pending]]:
    """Chunks of like length make fuller batches. The last are smaller, so that no actor idles."""
    for run in _runs(records):
        run.sort(key=_length, reverse=True)
        while run:
            size = min(max(left // (3 * actors), _SMALLEST), _LARGEST)
            yield run[:size]
            run, left = run[size:], left - min(size, len(run))


def _runs(records: Iterable[Pending]) -> Iterator[list[Pending]]:
    run: list[Pending] = []
    characters = 0
    for number, record in records:
        run.append((number, replace(record, fields={}) if isinstance(record, Document) else record))
        characters += _length(run[-1])
        if len(run) == _SORTED * _LARGEST or characters > _SORTED_CHARACTERS:
            yield run
            run, characters = [], 0
    yield run


def _length(record: Pending) -> int:
    return len(record[1].text) if isinstance(record[1], Document) else 0
