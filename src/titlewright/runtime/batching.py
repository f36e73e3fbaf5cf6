"""Gathering a stream into batches of like items, and putting their outputs back in order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_Output = TypeVar("_Output")

# An unfilled batch waits for at most this many later items. Early in a stream the wait is shorter,
# so that a lazy caller gets its first result soon.
_FIRST_WINDOW, _WINDOW = 16, 2048
_WINDOW_WEIGHT = 16_000_000


def gathered(
    items: Iterable[_Item],
    key: Callable[[_Item], int],
    size: Callable[[int], int],
    weight: Callable[[_Item], int],
) -> Iterator[list[_Item]]:
    """`like_batches` of a stream. A batch leaves when it is full, or has waited long enough."""
    waiting: dict[int, tuple[int, list[_Item]]] = {}  # oldest first, each with when it is due
    load = 0
    for number, item in enumerate(items):
        due = number + min(_FIRST_WINDOW + 8 * number, _WINDOW) - 1
        batch = waiting.setdefault(shared := key(item), (due, []))[1]
        batch.append(item)
        load += weight(item)
        if len(batch) >= size(shared):
            load -= sum(map(weight, batch))
            yield waiting.pop(shared)[1]
        while waiting:
            oldest, (due, batch) = next(iter(waiting.items()))
            if due > number and load <= _WINDOW_WEIGHT:
                break
            load -= sum(map(weight, batch))
            yield waiting.pop(oldest)[1]
    yield from (batch for _, batch in waiting.values())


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


def in_order(numbered: Iterable[tuple[int, _Output]]) -> Iterator[_Output]:
    """Outputs numbered from 0 that arrive nearly in order, put in order."""
    early, due = {}, 0
    for number, output in numbered:
        early[number] = output
        while due in early:
            yield early.pop(due)
            due += 1
