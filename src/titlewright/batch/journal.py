"""The results of an unfinished batch, kept beside its output.

The first line is JSON that names the run. Each further line is one record's outcome, appended
when it is ready: `[number, status, note, score, title, …]`.
"""

import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from titlewright.errors import InputError
from titlewright.files import replacing, writing
from titlewright.scheduling import in_order

FORMAT = 1
_SYNC_SECONDS = 2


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


class Journal:
    def __init__(self, output: Path) -> None:
        self.path = output.with_name(f"{output.name}.journal")

    def start(self, run: Mapping[str, object]) -> Done:
        with replacing(self.path) as draft:
            draft.write_text(json.dumps({"format": FORMAT, **run}) + "\n")
        return Done()

    def resume(self, run: Mapping[str, object]) -> Done:
        """The records that are done. A line that a kill or a full disk cut short is dropped."""
        done = Done()
        with writing(self.path), self.path.open("rb+") as file:
            self._check(file.readline(), run)
            end = file.tell()
            for line in file:
                if not (entry := _entry(line)):
                    break
                done.add(entry[0])
                end += len(line)
            file.truncate(end)
        return done

    def append(self, outcomes: Iterable[tuple[int, Outcome]]) -> None:
        """Each line reaches the system at once, and the disk within seconds."""
        synced = time.monotonic()
        with writing(self.path), self.path.open("a", 1, encoding="ascii", newline="") as file:
            for number, (status, note, score, titles) in outcomes:
                file.write(json.dumps([number, status, note, score, *titles]) + "\n")
                if (now := time.monotonic()) - synced > _SYNC_SECONDS:
                    os.fsync(file.fileno())
                    synced = now

    def outcomes(self) -> Iterator[Outcome]:
        """In the order of the input."""
        with self.path.open("rb") as file:
            file.readline()
            yield from in_order(filter(None, map(_entry, file)))

    def _check(self, line: bytes, run: Mapping[str, object]) -> None:
        try:
            saved = dict(json.loads(line))
            newer = saved["format"] > FORMAT
        except (ValueError, TypeError, KeyError):
            raise InputError(
                f"Can't resume: {self.path} is damaged. Delete it to start again."
            ) from None
        if newer:
            raise InputError(f"Can't resume: {self.path} has a newer format. Upgrade Titlewright.")
        if changed := [key for key, value in run.items() if saved.get(key) != value]:
            raise InputError(
                f"Can't resume: the {' and the '.join(changed)} changed since the run began. "
                f"Delete {self.path} to start again."
            )


def _entry(line: bytes) -> tuple[int, Outcome] | None:
    try:
        number, status, note, score, *titles = json.loads(line)
    except (ValueError, TypeError):
        return None
    return (number, Outcome(status, note, score, titles)) if line.endswith(b"\n") else None
