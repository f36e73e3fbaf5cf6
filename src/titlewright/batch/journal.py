"""The results of an unfinished batch, kept beside its output.

The first line is the run's signature, as JSON. Each further line is one record's outcome, appended
when it is ready: `[number, status, note, score, title, …]`.
"""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from titlewright.errors import InputError
from titlewright.pipeline.signature import Signature
from titlewright.runtime.batching import in_order
from titlewright.runtime.journal import Journal

FORMAT = 1

log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    status: str
    note: str
    score: float | None
    titles: list[str]


class Done:
    """A set of record numbers that is nearly a range from 0, in constant memory."""

    def __init__(self) -> None:
        self._below = 0
        self._beyond: set[int] = set()

    def add(self, number: int) -> None:
        self._beyond.add(number)
        while self._below in self._beyond:
            self._beyond.remove(self._below)
            self._below += 1

    def __contains__(self, number: int) -> bool:
        return number < self._below or number in self._beyond

    def __len__(self) -> int:
        return self._below + len(self._beyond)


class BatchJournal:
    def __init__(self, output: Path) -> None:
        self.path = output.with_name(f"{output.name}.journal")
        self._journal = Journal(self.path, FORMAT, _entry)

    def start(self, signature: Signature) -> Done:
        self._journal.start(signature.stored())
        return Done()

    def resume(self, signature: Signature) -> Done:
        """The records that are done."""
        stored, done = self._journal.run(), Done()
        if changed := signature.conflicts(stored):
            raise InputError(
                f"Can't resume: the {' and the '.join(changed)} changed since the run began. "
                f"Delete {self.path} to start again."
            )
        if signature.differences(stored):
            log.warning(
                "The run began with an earlier release's model or on another device. "
                "Its titles are kept."
            )
        for number, _ in self._journal.entries():
            done.add(number)
        return done

    def append(self, outcomes: Iterable[tuple[int, Outcome]]) -> None:
        self._journal.append([n, o.status, o.note, o.score, *o.titles] for n, o in outcomes)

    def outcomes(self) -> Iterator[Outcome]:
        """In the order of the input."""
        return in_order(self._journal.entries())


def _entry(
    number: int, status: str, note: str, score: float | None, *titles: str
) -> tuple[int, Outcome]:
    return number, Outcome(status, note, score, list(titles))
