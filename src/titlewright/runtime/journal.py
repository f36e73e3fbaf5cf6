"""A long run's finished work: a line of JSON that names the run, and then one for each entry."""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from titlewright.errors import InputError
from titlewright.runtime.files import replacing, writing

_Entry = TypeVar("_Entry")
_SYNC_SECONDS = 2


class Journal(Generic[_Entry]):
    """`entry` is called with the items of a line."""

    def __init__(self, path: Path, version: int, entry: Callable[..., _Entry]) -> None:
        self.path, self._version, self._entry = path, version, entry

    def start(self, run: Mapping[str, object]) -> None:
        with replacing(self.path) as draft:
            draft.write_text(json.dumps({"format": self._version, **run}) + "\n")

    def run(self) -> dict[str, Any]:
        """What `start` was given."""
        with writing(self.path), self.path.open("rb") as file:
            try:
                saved = dict(json.loads(file.readline()))
                newer = saved.pop("format") > self._version
            except (ValueError, TypeError, KeyError):
                raise InputError(
                    f"Can't resume: {self.path} is damaged. Delete it to start again."
                ) from None
        if newer:
            raise InputError(f"Can't resume: {self.path} has a newer format. Upgrade Titlewright.")
        return saved

    def entries(self) -> Iterator[_Entry]:
        """A line that a kill or a full disk cut short is taken out of the file."""
        with writing(self.path), self.path.open("rb+") as file:
            end = len(file.readline())
            for line in file:
                try:
                    entry = self._entry(*json.loads(line))
                except (ValueError, TypeError):
                    break
                if not line.endswith(b"\n"):
                    break
                yield entry
                end += len(line)
            file.truncate(end)

    def append(self, lines: Iterable[Sequence[object]]) -> None:
        """Each line reaches the system at once, and the disk within seconds."""
        synced = time.monotonic()
        with writing(self.path), self.path.open("a", 1, encoding="ascii", newline="") as file:
            for items in lines:
                file.write(json.dumps(items) + "\n")
                if (now := time.monotonic()) - synced > _SYNC_SECONDS:
                    os.fsync(file.fileno())
                    synced = now
