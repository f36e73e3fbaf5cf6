"""Where a batch's results go: one file, or a folder with a file for each shard."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from titlewright.batch.journal import Outcome
from titlewright.errors import OutputError
from titlewright.formats.library import Library
from titlewright.formats.output import Output, Titled
from titlewright.formats.writing import plan_output, writer_for


class Target:
    def __init__(self, path: Path, library: Library, source: Path) -> None:
        self._is_folder = bool(library.shards and path.name) and (
            not path.suffix or os.path.isdir(path)
        )
        _check(path, source, is_folder=self._is_folder)
        if library.shards and source.resolve() in path.resolve().parents:
            raise OutputError(f"Can't write {path}: it would be one more shard of {source}.")
        self._outputs = (
            {name: plan_output(name, shard) for name, shard in library.shards.items()}
            if self._is_folder
            else {Path(): plan_output(path, library)}
        )
        self.counts: Counter[str] = Counter()

    def survey(self, n: int, *, fill_missing: bool) -> int:
        """Count the records, and refuse a format that can't hold them."""
        self._n, self._fills = n, fill_missing
        for output in self._outputs.values():
            output.survey(n, fill_missing=fill_missing)
        self._writers = {name: writer_for(output) for name, output in self._outputs.items()}
        return sum(output.records for output in self._outputs.values())

    def write(self, draft: Path, outcomes: Iterator[Outcome]) -> None:
        for name, output in self._outputs.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            self._writers[name](draft / name, output, self._titled(output, outcomes))
            with (draft / name).open("rb+") as file:
                os.fsync(file.fileno())

    def _titled(self, output: Output, outcomes: Iterator[Outcome]) -> Iterator[Titled]:
        # Not strict: if the counts differ the input changed, which the caller checks and reports.
        for record, outcome in zip(output.library.records(), outcomes, strict=False):
            self.counts[outcome.status] += 1
            titles = outcome.titles + [""] * (self._n - len(outcome.titles))
            fills = self._fills and bool(outcome.titles)
            yield Titled(record, titles, outcome.status, outcome.note, outcome.score, fills)


def _check(path: Path, source: Path, *, is_folder: bool) -> None:
    exists = os.path.exists(path)
    if exists and path.samefile(source):
        raise OutputError(f"The output {path} is the input: choose another name.")
    if is_folder and exists and not (os.path.isdir(path) and not os.listdir(path)):
        raise OutputError(f"Can't write shards into {path}: it is there, and is no empty folder.")
    if not is_folder and os.path.isdir(path):
        raise OutputError(f"Can't write {path}: it is a folder.")
    if not os.path.isdir(path.parent):
        raise OutputError(f"Can't write {path}: there is no folder {path.parent}.")
    if exists and not os.access(path, os.W_OK):
        raise OutputError(f"Can't write {path}: it is read-only.")
