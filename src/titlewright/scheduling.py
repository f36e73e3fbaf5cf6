"""Running a stream of work in batches of like items, on a few threads."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")
_Output = TypeVar("_Output")

# The first window is small, so that a lazy caller gets a result soon.
_FIRST_WINDOW, _WINDOW = 16, 1024
_WINDOW_WEIGHT = 16_000_000


def windows(items: Iterable[_Item], weight: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    """Runs of `items`, bounded in number and in total weight."""
    stream, size = iter(items), _FIRST_WINDOW
    while True:
        window, total = [], 0
        for item in islice(stream, size):
            window.append(item)
            if (total := total + weight(item)) > _WINDOW_WEIGHT:
                break
        if not window:
            return
        yield window
        size = min(size * 8, _WINDOW)


def like_batches(
    items: Iterable[_Item], key: Callable[[_Item], int], size: Callable[[int], int]
) -> list[list[_Item]]:
    """Batches of items with one key, each of at most `size(key)`."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return [
        group[start : start + size(shared)]
        for shared, group in groups.items()
        for start in range(0, len(group), size(shared))
    ]


def as_finished(
    work: Callable[[_Item], list[_Output]], batches: list[_Item], workers: int
) -> Iterator[_Output]:
    """The outputs of `work` on every batch, as soon as each is ready."""
    if workers == 1 or len(batches) == 1:
        for batch in batches:
            yield from work(batch)
        return
    pool = ThreadPoolExecutor(workers)
    try:
        for future in as_completed([pool.submit(work, batch) for batch in batches]):
            yield from future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(numbered: Iterable[tuple[int, _Output]]) -> Iterator[_Output]:
    """Outputs numbered from 0 that arrive nearly in order, put in order."""
    early, due = {}, 0
    for number, output in numbered:
        early[number] = output
        while due in early:
            yield early.pop(due)
            due += 1
